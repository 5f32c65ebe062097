// Runs in the page, in a browser that no driver controls. It uses the page as a user would, and tells its host what it saw.
const PATIENCE_MILLISECONDS = 40_000;
const POLICY = `export default {
  decide() {
    null.fire();
  },
};`;

const seen = JSON.parse(sessionStorage.getItem("seen") ?? '{ "uncaught": [] }');
addEventListener("error", ({ message }) => seen.uncaught.push(message));
addEventListener("unhandledrejection", ({ reason }) => seen.uncaught.push(String(reason)));

const shown = (selector) => [...document.querySelectorAll(selector)].filter((part) => part.offsetParent);
const stat = (name) => document.querySelector(`[data-stat=${name}]`)?.dataset.value;
const alerts = () =>
  shown("[role=alert]")
    .map(({ textContent }) => textContent)
    .join();

async function until(find) {
  const end = performance.now() + PATIENCE_MILLISECONDS;
  while (performance.now() < end) {
    const found = await find();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  throw new Error(`Waited in vain for ${find}. The page says: ${alerts()}`);
}

async function press(name) {
  (await until(() => shown("button").find(({ textContent, disabled }) => textContent === name && !disabled))).click();
}

/** Counts the teams' pixels. A WebGL canvas can be read only in the frame that drew it, so the view is nudged. */
async function colors() {
  const field = document.querySelector("#field");
  field.dispatchEvent(new WheelEvent("wheel", { deltaY: 1 }));
  await new Promise(requestAnimationFrame);
  const context = Object.assign(document.createElement("canvas"), {
    width: field.width,
    height: field.height,
  }).getContext("2d");
  context.drawImage(field, 0, 0);
  const { data } = context.getImageData(0, 0, field.width, field.height);
  const counts = { red: 0, blue: 0 };
  for (let start = 0; start < data.length; start += 4) {
    const [red, , blue] = data.subarray(start);
    if (red > 150 && red > 2 * blue) counts.red++;
    if (blue > 150 && blue > 2 * red) counts.blue++;
  }
  return counts.red > 0 && counts;
}

async function watchAndEdit() {
  seen.hash = await until(() => stat("tick") === "30" && stat("hash"));
  seen.threads = stat("threads");
  seen.colors = await until(colors);
  await press("Build");
  const width = await until(() => shown("[aria-label=Width]")[0]);
  width.value = "400";
  width.dispatchEvent(new Event("change"));
  seen.edited = await until(() => stat("tick") === "0" && location.search.includes("mine=") && stat("hash"));
  sessionStorage.setItem("seen", JSON.stringify(seen));
  location.reload();
}

async function filmAndScript() {
  seen.reloaded = await until(() => stat("hash"));
  seen.width = (await until(() => shown("[aria-label=Width]")[0])).value;

  for (const tick of ["1", "2", "3", "4"]) {
    await press("Step");
    await until(() => stat("tick") === tick);
  }
  let saved;
  HTMLAnchorElement.prototype.click = function () {
    saved = fetch(this.href).then((response) => response.text());
  };
  for (const name of ["Save…", "Video…", "The battle so far"]) await press(name);
  seen.video = await until(async () => (saved ? (await saved).slice(4, 8) : alerts()));

  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([POLICY], "faulty.js"));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
  await until(() => shown(".cm-content")[0]?.textContent.includes("null.fire"));
  await press("Swap in");
  await until(() => shown(".swap-result")[0]?.textContent);
  await press("Play");
  seen.fault = (await until(() => shown(".policy-fault")[0])).textContent;
}

const report = () => fetch(`result?${new URLSearchParams({ seen: JSON.stringify(seen) })}`);

(seen.edited ? filmAndScript().then(report) : watchAndEdit()).catch((error) => {
  seen.uncaught.push(String(error));
  report();
});
