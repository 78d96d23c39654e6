// Calls each driver several times, and prints one line of hashes for it: see COLUMNS in judge.rs.

typedef unsigned int u32;

void print(const char *text), print_word(u32 word), limit_seconds(u32 seconds);
extern void (*const drivers[])(void);

enum { ROUNDS = 8, INPUT_WORDS = 32, INPUTS = 64 };
enum { RESULT, MEMORY, CALLS, REGISTERS, COLUMNS };

// Pointer arguments point into `memory`. Values that a function has no other use for go to `outputs`.
_Alignas(64) u32 memory[256], outputs[1024];
static _Alignas(8) u32 inputs[INPUTS][INPUT_WORDS];
static u32 hashes[COLUMNS], state, round_number, input_count;

static u32 random_word(void) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

// Carries, overflows and equalities happen at the edges, which even random words would never hit.
static u32 edgy_word(void) {
  static const u32 edges[] = {0, 0, 1, -1, -1, -2, 0x80000000, 0x7fffffff, 0x80, 0x7f, 0xff, 0x8000, 0x7fff, 0xffff, 31, 32};
  u32 choice = random_word() >> 8;
  return choice & 16 ? random_word() : choice & 96 ? edges[choice & 15] : random_word() & 15;
}

void start_round(u32 seed) {
  state = (seed * ROUNDS + round_number) * 2654435761u | 1;
  for (u32 i = 0; i < sizeof memory / 4; i++) memory[i] = edgy_word();
  for (u32 i = 0; i < sizeof outputs / 4; i++) outputs[i] = i;
}

// 128 new bytes.
u32 *next_input(void) {
  u32 *input = inputs[input_count++ % INPUTS], style = random_word() >> 8 & 7;
  for (u32 i = 0; i < INPUT_WORDS; i++) input[i] = style == 0 ? memory[0] : style == 1 && i ? input[0] : edgy_word();
  return input;
}

static void mix(u32 column, u32 word) {
  u32 hash = (hashes[column] + word + 1) * 2654435761u;
  hashes[column] = hash ^ hash >> 15;
}

void observe(u32 column, const unsigned char *bytes, u32 count) {
  while (count--) mix(column, *bytes++);
  u32 stack_pointer;
  __asm__ volatile("mov %0, sp" : "=r"(stack_pointer));
  if (stack_pointer % 8) __builtin_trap();
  // Whatever a callee may overwrite, this one does.
  __asm__ volatile("movs r0, #165; movs r1, #166; movs r2, #167; movs r3, #168; mov r12, r3; cmp r0, r1"
                   ::: "r0", "r1", "r2", "r3", "r12", "cc");
}

void observe_alignment(u32 address, u32 align) { mix(MEMORY, address & (align - 1)); }

// `checked_call` hands its arguments to `checked_function`, with known values in the registers that must survive.
typedef struct { u32 r4_to_r11[8], sp, lr; } Registers;
Registers before_call, after_call;
void (*checked_function)(void);
const u32 known_values[8] = {0x44440404, 0x55550505, 0x66660606, 0x77770707, 0x88880808, 0x99990909, 0xaaaa0a0a, 0xbbbb0b0b};

#define SAVE(place)                                                                                 \
  "mov r12, r0; ldr r0, =" #place "; stm r0!, {r4-r7}; mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11\n" \
  "stm r0!, {r4-r7}; mov r4, sp; mov r5, lr; stm r0!, {r4, r5}; mov r0, r12\n"
#define LOAD(place)                                                                                 \
  "ldr r7, =" #place "+16; ldm r7, {r4-r7}; mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7\n"     \
  "ldr r7, =" #place "; ldm r7, {r4-r7}\n"

__attribute__((naked)) void checked_call(void) {
  __asm__(SAVE(before_call) "ldr r4, =checked_function; ldr r4, [r4]; mov r12, r4\n" LOAD(known_values) "blx r12\n"
          SAVE(after_call) "ldr r4, =before_call; ldr r4, [r4, #36]; mov lr, r4\n" LOAD(before_call) "bx lr; .ltorg");
}

int main(void) {
  for (void (*const *driver)(void) = drivers; *driver; driver++) {
    limit_seconds(3);
    for (u32 column = 0; column < COLUMNS; column++) hashes[column] = 0;
    for (round_number = 0; round_number < ROUNDS; round_number++) {
      (*driver)();
      for (u32 i = 0; i < sizeof memory / 4; i++) mix(MEMORY, memory[i]);
      for (u32 i = 0; i < sizeof outputs / 4; i++) mix(MEMORY, outputs[i]);
      for (u32 i = 0; i < 8; i++) mix(REGISTERS, after_call.r4_to_r11[i]);
      mix(REGISTERS, after_call.sp - before_call.sp);
    }
    for (u32 column = 0; column < COLUMNS; column++) print_word(hashes[column]);
    print("\n");
  }
  return 0;
}
