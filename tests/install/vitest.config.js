import base from "../../vitest.config.js";

export default { test: { ...base.test, include: ["tests/install/*.suite.js"] } };
