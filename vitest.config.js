import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.js"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests run the built package as Node itself would load it.
    server: { deps: { external: [/\/dist\//, /\/build\/checked\//] } },
  },
});
