// The routines that code without a floating-point unit calls, and those for atomics. QEMU's processor has such a unit,
// so this file is built to use it. A test program has one thread, so a plain access is atomic enough.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef long long i64;

#define ARITHMETIC(T, x, suffix)                                                                                       \
  T __aeabi_##x##add(T a, T b) { return a + b; }                                                                       \
  T __aeabi_##x##sub(T a, T b) { return a - b; }                                                                       \
  T __aeabi_##x##mul(T a, T b) { return a * b; }                                                                       \
  T __aeabi_##x##div(T a, T b) { return a / b; }                                                                       \
  int __aeabi_##x##cmpeq(T a, T b) { return a == b; }                                                                  \
  int __aeabi_##x##cmplt(T a, T b) { return a < b; }                                                                   \
  int __aeabi_##x##cmple(T a, T b) { return a <= b; }                                                                  \
  int __aeabi_##x##cmpge(T a, T b) { return a >= b; }                                                                  \
  int __aeabi_##x##cmpgt(T a, T b) { return a > b; }                                                                   \
  int __aeabi_##x##cmpun(T a, T b) { return a != a || b != b; }                                                        \
  int __aeabi_##x##2iz(T a) { return a; }                                                                              \
  u32 __aeabi_##x##2uiz(T a) { return a; }                                                                             \
  u64 __aeabi_##x##2ulz(T a) { return to_unsigned(a); }                                                                \
  i64 __aeabi_##x##2lz(T a) { return a < 0 ? -to_unsigned(-a) : to_unsigned(a); }                                      \
  T __aeabi_i2##x(int a) { return a; }                                                                                 \
  T __aeabi_ui2##x(u32 a) { return a; }                                                                                \
  T __aeabi_ul2##x(u64 a) { return from_unsigned(sizeof(T) == 4 ? with_sticky_bit(a) : a); }                           \
  T __aeabi_l2##x(i64 a) { return a < 0 ? -__aeabi_ul2##x(-(u64)a) : __aeabi_ul2##x(a); }                              \
  T sqrt##suffix(T a) { return __builtin_elementwise_sqrt(a); }                                                        \
  T fma##suffix(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }

static u64 to_unsigned(double a) {
  u32 high = a / 0x1p32;
  return (u64)high << 32 | (u32)(a - high * 0x1p32);
}

static double from_unsigned(u64 a) { return (u32)(a >> 32) * 0x1p32 + (u32)a; }

// A double holds this exactly, and it rounds to the same float. So the number is rounded only once.
static u64 with_sticky_bit(u64 a) { return a >> 53 && a & 0x7ff ? (a & ~0x7ffull) | 0x800 : a; }

ARITHMETIC(float, f, f)
ARITHMETIC(double, d, )
double __aeabi_f2d(float a) { return a; }
float __aeabi_d2f(double a) { return a; }

// Clang will not define a function that has the name of a built-in, so each gets its name from a label.
#define NAMED(T, name, bytes, ...)                                                                                     \
  T name##bytes(__VA_ARGS__) __asm__("__atomic_" #name "_" #bytes);                                                    \
  T name##bytes(__VA_ARGS__)

#define UPDATE(T, bytes, name, new)                                                                                    \
  NAMED(T, name, bytes, T *place, T value) {                                                                           \
    T old = *place;                                                                                                    \
    *place = new;                                                                                                      \
    return old;                                                                                                        \
  }

#define ATOMICS(T, bytes)                                                                                              \
  NAMED(T, load, bytes, T *place) { return *place; }                                                                   \
  NAMED(void, store, bytes, T *place, T value) { *place = value; }                                                     \
  NAMED(_Bool, compare_exchange, bytes, T *place, T *expected, T value) {                                              \
    _Bool is_equal = *place == *expected;                                                                              \
    if (is_equal) *place = value;                                                                                      \
    else *expected = *place;                                                                                           \
    return is_equal;                                                                                                   \
  }                                                                                                                    \
  UPDATE(T, bytes, exchange, value)                                                                                    \
  UPDATE(T, bytes, fetch_add, old + value)                                                                             \
  UPDATE(T, bytes, fetch_sub, old - value)                                                                             \
  UPDATE(T, bytes, fetch_and, old & value)                                                                             \
  UPDATE(T, bytes, fetch_or, old | value)                                                                              \
  UPDATE(T, bytes, fetch_xor, old ^ value)                                                                             \
  UPDATE(T, bytes, fetch_nand, ~(old & value))

ATOMICS(u8, 1)
ATOMICS(u16, 2)
ATOMICS(u32, 4)
ATOMICS(u64, 8)
