// A module of mixed integer code, shaped like an optimising front end's: loops, branches, switches, calls, loads
// and stores, on i8 to i64. Every value is used, and comes from an argument or from memory, so little folds away.

/** A seeded source of whole numbers below a bound (Park and Miller's generator). */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

const WIDTHS = [8, 16, 32, 32, 32, 32, 32, 64];
const OPERATORS = ["add", "add", "add", "sub", "sub", "mul", "and", "or", "xor", "xor"];
const PREDICATES = ["eq", "ne", "slt", "sgt", "ult", "ugt"];
/** In statements. Most functions are small, and most of the lines are in the large ones. */
const SIZES = [2, 3, 5, 8, 8, 12, 20, 30, 60, 150];
const TABLES = 8;

/** Writes one function. It keeps a few variables, as the source would have, and the value that each has now. */
class FunctionWriter {
  lines = [];
  names = 0;
  block = "entry";
  index = null;

  constructor(random, number) {
    this.random = random;
    this.number = number;
    this.variables = [
      { width: 32, value: "%a" },
      { width: 32, value: "%b" },
    ];
  }

  pick(choices) {
    return choices[this.random(choices.length)];
  }

  emit(width, text) {
    const value = `%v${this.names++}`;
    this.lines.push(`  ${value} = ${text}`);
    return { width, value };
  }

  label(name) {
    return `${name}${this.names++}`;
  }

  start(block) {
    this.lines.push(`${block}:`);
    this.block = block;
  }

  cast(from, width) {
    if (from.width === width) return from.value;
    const operator = from.width > width ? "trunc" : this.pick(["zext", "sext"]);
    return this.emit(width, `${operator} i${from.width} ${from.value} to i${width}`).value;
  }

  address(width) {
    const base = this.random(4) === 0 ? `@table${this.random(TABLES)}` : "%p";
    const index = this.index && this.random(2) === 0 ? this.index : this.random(24);
    return this.emit(32, `getelementptr inbounds i${width}, ptr ${base}, i32 ${index}`).value;
  }

  load(width) {
    return this.emit(width, `load i${width}, ptr ${this.address(width)}, align ${width / 8}`);
  }

  condition() {
    const { width, value } = this.pick(this.variables);
    const other = this.random(2) === 0 ? 1 + this.random(100) : this.load(width).value;
    return this.emit(1, `icmp ${this.pick(PREDICATES)} i${width} ${value}, ${other}`).value;
  }

  expression(width, depth) {
    if (depth === 0)
      return this.cast(this.random(4) === 0 ? this.load(this.pick(WIDTHS)) : this.pick(this.variables), width);
    const left = this.expression(width, depth - 1);
    const apply = (operator, right) => this.emit(width, `${operator} i${width} ${left}, ${right}`).value;
    const kind = this.random(20);
    if (kind < 9) return apply(this.pick(OPERATORS), this.load(width).value);
    if (kind < 11) return apply(this.pick(["add", "mul", "or"]), this.expression(width, depth - 1));
    if (kind < 14) return apply(this.pick(OPERATORS), 1 + this.random(width === 8 ? 100 : 2000));
    if (kind < 18) return apply(this.pick(["shl", "lshr", "ashr"]), 1 + this.random(width / 2));
    if (kind < 19) return apply(this.pick(["udiv", "sdiv", "urem"]), 3 + this.random(20));
    const [test, other] = [this.condition(), this.expression(width, 0)];
    return this.emit(width, `select i1 ${test}, i${width} ${left}, i${width} ${other}`).value;
  }

  /** A variable's new value depends on its old one, which therefore is not dead. */
  update(makeOperand) {
    const which = this.random(this.variables.length);
    const { width, value } = this.variables[which];
    const text = `${this.pick(["add", "sub", "xor"])} i${width} ${value}, ${makeOperand(width)}`;
    this.variables = this.variables.with(which, this.emit(width, text));
  }

  store() {
    const width = this.pick(WIDTHS);
    const value = this.expression(width, this.random(2));
    this.lines.push(`  store i${width} ${value}, ptr ${this.address(width)}, align ${width / 8}`);
  }

  call(width) {
    const callee = this.random(2) === 0 || this.number === 0 ? "@outside" : `@f${this.random(this.number)}`;
    const [a, b] = [this.expression(32, 0), this.expression(32, 0)];
    return this.cast(this.emit(32, `call i32 ${callee}(ptr %p, i32 ${a}, i32 ${b})`), width);
  }

  /** Writes the arms, and joins them with the path that goes round them. */
  arms(labels, join, size) {
    const paths = [{ block: this.block, variables: this.variables }];
    for (const label of labels) {
      this.variables = paths[0].variables;
      this.start(label);
      this.statements(Math.ceil(size / labels.length));
      this.lines.push(`  br label %${join}`);
      paths.push({ block: this.block, variables: this.variables });
    }
    this.start(join);
    this.variables = this.variables.map((variable, which) => {
      if (paths.every((path) => path.variables[which] === variable)) return variable;
      const inputs = paths.map((path) => `[ ${path.variables[which].value}, %${path.block} ]`);
      return this.emit(variable.width, `phi i${variable.width} ${inputs.join(", ")}`);
    });
  }

  branch(size) {
    const [then, join] = [this.label("then"), this.label("join")];
    this.lines.push(`  br i1 ${this.condition()}, label %${then}, label %${join}`);
    this.arms([then], join, size);
  }

  switch(size) {
    const labels = Array.from({ length: 2 + this.random(5) }, () => this.label("case"));
    const [join, { value }] = [this.label("join"), this.load(32)];
    const cases = labels.map((label, number) => `    i32 ${number}, label %${label}`);
    this.lines.push(`  switch i32 ${value}, label %${join} [`, ...cases, "  ]");
    this.arms(labels, join, size);
  }

  loop(size) {
    const [head, exit, count] = [this.label("loop"), this.label("exit"), this.load(32).value];
    const [from, before, outerIndex] = [this.block, this.variables, this.index];
    this.lines.push(`  br label %${head}`);
    this.start(head);
    const firstPhi = this.lines.length;
    const phis = [{ width: 32, value: 0 }, ...before].map(({ width, value }) =>
      this.emit(width, `phi i${width} [ ${value}, %${from} ]`),
    );
    [{ value: this.index }, ...this.variables] = phis;
    this.statements(size);
    const next = this.emit(32, `add nuw i32 ${this.index}, 1`);
    const again = this.emit(1, `icmp ult i32 ${next.value}, ${count}`);
    [next, ...this.variables].forEach(({ value }, which) => {
      this.lines[firstPhi + which] += `, [ ${value}, %${this.block} ]`;
    });
    this.lines.push(`  br i1 ${again.value}, label %${head}, label %${exit}`);
    this.start(exit);
    this.index = outerIndex;
  }

  statements(count) {
    for (let left = count; left > 0; left--) {
      const kind = this.random(40);
      if (kind < 8 && left > 1) {
        const size = 1 + this.random(Math.min(left - 1, 8));
        left -= size;
        if (kind < 5) this.branch(size);
        else if (kind < 7) this.loop(size);
        else this.switch(size);
      } else if (kind < 28) this.update((width) => this.expression(width, 1 + this.random(3)));
      else if (kind < 36) this.store();
      else this.update((width) => this.call(width));
    }
  }

  write() {
    for (let extra = this.random(4); extra > 0; extra--) this.variables.push(this.load(this.pick(WIDTHS)));
    this.statements(this.pick(SIZES));
    const values = this.variables.map((variable) => this.cast(variable, 32));
    const sum = values.reduce((sum, value) => this.emit(32, `add i32 ${sum}, ${value}`).value);
    const header = `define i32 @f${this.number}(ptr %p, i32 %a, i32 %b) nounwind {`;
    return [header, "entry:", ...this.lines, `  ret i32 ${sum}`, "}", ""];
  }
}

/** A module of at least that many lines. */
export function mixed(lineCount, seed = 1) {
  const random = seeded(seed);
  const lines = Array.from({ length: TABLES }, (_, n) => `@table${n} = global [64 x i64] zeroinitializer, align 8`);
  lines.push("declare i32 @outside(ptr, i32, i32)", "");
  for (let number = 0; lines.length < lineCount; number++) lines.push(...new FunctionWriter(random, number).write());
  return lines.join("\n");
}
