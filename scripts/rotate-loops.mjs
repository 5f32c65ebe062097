// A step of the kernel's build that compiles `for (start; test; next) body` as
// `start; if (test) do body while (next, test)`, as C compilers do. V8 lifts constants and splats out of a loop only from
// code that runs on every way through it, which the body of a loop that tests first is not. It gains about 3%.
import { ForStatement, Node } from "assemblyscript";

function rotated({ initializer, condition, incrementor, body, range }) {
  const again = incrementor ? Node.createCommaExpression([incrementor, condition], range) : condition;
  // The compiler puts the test of a `do` in the scope of its body, where a local of the body could hide one of the test's.
  const scoped = Node.createBlockStatement([body], range);
  const loop = Node.createIfStatement(condition, Node.createDoStatement(scoped, again, range), null, range);
  return Node.createBlockStatement(initializer ? [initializer, loop] : [loop], range);
}

function rotateWithin(parent) {
  for (const [key, child] of Object.entries(parent)) {
    if (!(child instanceof Node || Array.isArray(child))) continue;
    rotateWithin(child);
    if (child instanceof ForStatement && child.condition) parent[key] = rotated(child);
  }
}

export const rotateLoops = {
  afterParse({ sources }) {
    for (const source of sources) if (!source.isLibrary) rotateWithin(source.statements);
  },
};
