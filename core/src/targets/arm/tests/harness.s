@ Calls each of `cases`: a function, then its five arguments. Writes r0 to r3 to standard output after each,
@ and stops with an undefined instruction if a call breaks the calling convention.
	.syntax unified
	.arch armv7-a
	.arm
	.text
	.globl	_start
_start:
	ldr	r4, =cases
	bic	sp, sp, #7
next:
	ldr	r0, [r4]
	cmp	r0, #0
	moveq	r7, #1			@ exit
	svceq	#0
	sub	sp, sp, #8		@ never given back, so that the cases see every alignment
	ldr	r0, [r4, #20]
	stm	sp, {r0, r4}
	ldr	r0, =expected_sp
	str	sp, [r0]
	ldr	r12, [r4]
	ldmib	r4, {r0-r3}
	.irp	n, 4, 5, 6, 7, 8, 9, 10, 11
	mov	r\n, #0x1100 * \n
	.endr
	blx	r12
	ldr	r12, =expected_sp
	ldr	r12, [r12]
	cmp	r12, sp
	.irp	n, 4, 5, 6, 7, 8, 9, 10, 11
	cmpeq	r\n, #0x1100 * \n
	.endr
	bne	broken
	push	{r0-r3}
	mov	r0, #1
	mov	r1, sp
	mov	r2, #16
	mov	r7, #4			@ write
	svc	#0
	add	sp, sp, #16
	ldr	r4, [sp, #4]
	add	r4, r4, #24
	b	next
broken:
	udf	#0

@ Combines five arguments into two results, and overwrites all else that a callee may.
	.globl	mix
	.type	mix, %function
mix:
	tst	sp, #7
	bne	broken
	ldr	r12, [sp]
	add	r0, r0, r1, lsl #1
	eor	r0, r0, r12
	subs	r1, r2, r3
	mvn	r2, r2
	mvn	r3, r3
	sub	r12, sp, #32
	stm	r12, {r0-r7}
	bx	lr

	.bss
expected_sp:
	.word	0
