// Change this, and the rest follows.

struct Shape {
  virtual int area() const = 0;
};

int twice(const Shape &shape) {
  int area = shape.area();
  return area * 2;
}
