import { defineConfig } from "vitest/config";

const inBrowsers = ["tests/{page*,policy-page,engines,report}.test.js"];
const project = (name, groupOrder, settings) => ({
  extends: true,
  test: { name, sequence: { groupOrder }, ...settings },
});

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests run the built package as Node itself would load it.
    server: { deps: { external: [/\/dist\//, /\/build\/checked\//] } },
    // A browser that draws in software needs every core, so those tests run last, one file at a time.
    projects: [
      project("node", 0, { include: ["tests/*.test.js"], exclude: inBrowsers, maxWorkers: "100%" }),
      project("browsers", 1, { include: inBrowsers, maxWorkers: 1 }),
    ],
  },
});
