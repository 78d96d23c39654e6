// Change this, and the rest follows.

unsigned digit_sum(unsigned x) {
  unsigned tens = x / 10;
  unsigned ones = x - tens * 10;
  return tens + ones;
}
