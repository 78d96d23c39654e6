// What a test program needs in place of a C library. It is the same for ARM and Thumb1, in either byte order.

typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long i64;

enum { SYS_EXIT = 1, SYS_WRITE = 4, SYS_SETRLIMIT = 75, SYS_SETITIMER = 104 };

__attribute__((naked)) static int system_call(u32 a, u32 b, u32 c, u32 number) {
  __asm__("push {r7, lr}; mov r7, r3; svc #0; pop {r7, pc}");
}

void print(const char *text) {
  u32 length = 0;
  while (text[length]) length++;
  system_call(1, (u32)text, length, SYS_WRITE);
}

// Eight hexadecimal digits and a space.
void print_word(u32 word) {
  char text[10];
  for (int i = 0; i < 8; i++) text[i] = "0123456789abcdef"[word >> (28 - 4 * i) & 15];
  text[8] = ' ';
  text[9] = 0;
  print(text);
}

// Ends the program after this much more processor time, so that an endless loop fails a test.
void limit_seconds(u32 seconds) {
  u32 timer[4] = {0, 0, seconds, 0};
  system_call(1, (u32)timer, 0, SYS_SETITIMER);
}

int main(void);
extern void (*__init_array_start[])(void), (*__init_array_end[])(void);

void _start(void) {
  static const u32 no_core_file[2];
  system_call(4, (u32)no_core_file, 0, SYS_SETRLIMIT);
  limit_seconds(10);
  for (void (**routine)(void) = __init_array_start; routine != __init_array_end; routine++) (*routine)();
  system_call(main(), 0, 0, SYS_EXIT);
}

void *memmove(void *to, const void *from, u32 count) {
  char *target = to;
  const char *source = from;
  if (target < source) {
    for (u32 i = 0; i < count; i++) target[i] = source[i];
  } else {
    while (count--) target[count] = source[count];
  }
  return to;
}

void *memcpy(void *to, const void *from, u32 count) { return memmove(to, from, count); }

void *memset(void *to, int byte, u32 count) {
  while (count--) ((char *)to)[count] = byte;
  return to;
}

// The forms that end in 4 and 8 may count on that alignment, so these insist on it.
#define ALIGNED(address, align) ((u32)(address) % align ? (__builtin_trap(), address) : address)
#define MEMORY_ROUTINES(suffix, align)                                                                           \
  void __aeabi_memmove##suffix(void *to, void *from, u32 n) { memmove(ALIGNED(to, align), ALIGNED(from, align), n); } \
  void __aeabi_memcpy##suffix(void *to, void *from, u32 n) { __aeabi_memmove##suffix(to, from, n); }             \
  void __aeabi_memset##suffix(void *to, u32 n, int byte) { memset(ALIGNED(to, align), byte, n); }                \
  void __aeabi_memclr##suffix(void *to, u32 n) { __aeabi_memset##suffix(to, n, 0); }
MEMORY_ROUTINES(, 1)
MEMORY_ROUTINES(4, 4)
MEMORY_ROUTINES(8, 8)

#ifdef WITH_LIBGCC

// libgcc's division and its unwinder refer to these.
void abort(void) { __builtin_trap(); }
int raise(int signal) { __builtin_trap(); }

#else

// Without `optnone`, the optimiser may see what a loop computes and call the very routine that it is in.
#define PLAIN __attribute__((optnone, noinline))

PLAIN u64 __aeabi_llsl(u64 value, int amount) {
  while (amount-- > 0) value <<= 1;
  return value;
}

PLAIN u64 __aeabi_llsr(u64 value, int amount) {
  while (amount-- > 0) value >>= 1;
  return value;
}

PLAIN i64 __aeabi_lasr(i64 value, int amount) {
  while (amount-- > 0) value >>= 1;
  return value;
}

PLAIN u64 __aeabi_lmul(u64 a, u64 b) {
  u64 product = 0;
  for (; b; a <<= 1, b >>= 1) product += b & 1 ? a : 0;
  return product;
}

PLAIN int __clzsi2(u32 value) {
  int count = 32;
  for (; value; value >>= 1) count--;
  return count;
}

typedef struct { u64 quotient, remainder; } Division;

void divide_unsigned(u64 a, u64 b, Division *result) {
  u64 remainder = 0;
  if (b == 0) __builtin_trap();
  for (int i = 0; i < 64; i++) {
    remainder = remainder << 1 | a >> 63;
    a <<= 1;
    if (remainder >= b) remainder -= b, a |= 1;
  }
  result->quotient = a;
  result->remainder = remainder;
}

void divide_signed(i64 a, i64 b, Division *result) {
  divide_unsigned(a < 0 ? -(u64)a : a, b < 0 ? -(u64)b : b, result);
  if ((a < 0) != (b < 0)) result->quotient = -result->quotient;
  if (a < 0) result->remainder = -result->remainder;
}

// The quotient goes in r0 and the remainder in r1, whichever half of a 64-bit result those are.
static u64 in_two_registers(Division *division) {
  union { u32 registers[2]; u64 both; } result = {{division->quotient, division->remainder}};
  return result.both;
}

u64 __aeabi_uidivmod(u32 a, u32 b) { Division d; divide_unsigned(a, b, &d); return in_two_registers(&d); }
u64 __aeabi_idivmod(int a, int b) { Division d; divide_signed(a, b, &d); return in_two_registers(&d); }
u32 __aeabi_uidiv(u32 a, u32 b) { Division d; divide_unsigned(a, b, &d); return d.quotient; }
int __aeabi_idiv(int a, int b) { Division d; divide_signed(a, b, &d); return d.quotient; }

// These give their two results in r0 to r3, which C cannot say.
#define IN_FOUR_REGISTERS(name, divide)                                                    \
  __attribute__((naked)) void name(void) {                                                 \
    __asm__("push {r4, lr}; sub sp, #24; add r4, sp, #8; str r4, [sp]; bl " #divide "\n"   \
            "add sp, #8; pop {r0-r4, pc}");                                                \
  }
IN_FOUR_REGISTERS(__aeabi_uldivmod, divide_unsigned)
IN_FOUR_REGISTERS(__aeabi_ldivmod, divide_signed)

#endif
