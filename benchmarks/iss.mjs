// Times Interactive-Sudoku-Solver, whose checkout is the one argument. Each line of input is a
// board in its text form; each line of output has the count up to 2, and the seconds of the set-up
// and of the search.
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const load = (path) => import(pathToFileURL(join(resolve(process.argv[2]), path)));
(await load("tests/helpers/test_env.js")).ensureGlobalEnvironment();
const { SudokuParser } = await load("js/sudoku_parser.js");
const { SudokuBuilder } = await load("js/solver/sudoku_builder.js");

for await (const line of createInterface({ input: process.stdin })) {
  const began = performance.now();
  const solver = SudokuBuilder.build(SudokuParser.parseText(JSON.parse(line)));
  const built = performance.now();
  const count = solver.countSolutions(2);
  console.log(JSON.stringify([count, (built - began) / 1e3, (performance.now() - built) / 1e3]));
}
