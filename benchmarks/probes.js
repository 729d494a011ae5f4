// The timing functions that browser_timing.py injects into a page.

new MutationObserver(() => {
  if (document.documentElement.dataset.python === "ready") globalThis.liveAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-python"] });

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const findButton = (root, name) => [...root.querySelectorAll("button")].find((element) => element.textContent === name);

/** Return the milliseconds from `action()` until the frame after `readState()` changes, or null. */
async function measureResponse(action, readState, timeoutMs = 3000) {
  const [before, start] = [readState(), performance.now()];
  action();
  while (readState() === before) {
    if (performance.now() - start > timeoutMs) return null;
    await new Promise(requestAnimationFrame);
  }
  await sleep(0);
  return performance.now() - start;
}

function stepControl(element, direction) {
  if (element.matches("button")) return element.parentElement.children[direction > 0 ? 1 : 2].click();
  if (element.matches("[role=slider]")) return element.dispatchEvent(new KeyboardEvent("keydown", { key: direction > 0 ? "PageUp" : "PageDown" }));
  if (element.matches("textarea")) element.value += "z";
  else if (element.matches("select")) element.selectedIndex = (element.selectedIndex + direction + element.length) % element.length;
  else element.stepUp(direction);
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true }));
}

async function measureTraining(lab, seconds) {
  const readout = lab.querySelector(".fnn-epoch");
  const getEpoch = () => Number(readout.textContent.match(/\d+/)[0]);
  findButton(lab, "Train").click();
  await sleep(500);
  let [frames, last, end] = [0, getEpoch(), performance.now()];
  const [first, start] = [last, end];
  while (performance.now() - start < 1000 * seconds && lab.dataset.running === "true") {
    await new Promise(requestAnimationFrame);
    if (getEpoch() !== last) [frames, last, end] = [frames + 1, getEpoch(), performance.now()];
  }
  const running = lab.dataset.running === "true";
  const pause = running ? await measureResponse(() => findButton(lab, "Pause").click(), () => lab.dataset.running) : null;
  return { epochs: (1000 * (last - first)) / (end - start), frames: (1000 * frames) / (end - start), pause };
}

async function openTable(lab, text, neurons) {
  const [input, size] = ["[type=file]", ".fnn-layers > :last-child input"].map((selector) => lab.querySelector(selector));
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], "sample.csv"));
  const setAndDispatch = (element, values) => Object.assign(element, values).dispatchEvent(new Event("change", { bubbles: true }));
  setAndDispatch(size, { value: neurons });
  await sleep(1000);
  const time = await measureResponse(() => setAndDispatch(input, { files: transfer.files }), () => lab.textContent.includes("sample.csv"), 30_000);
  await sleep(1000);
  return time;
}

globalThis.measureResponse = measureResponse;

globalThis.measureLab = async (lab, { table, neurons, seconds = 4 }) => {
  await sleep(1000);
  const openTime = table && (await openTable(lab, table, neurons));
  const training = findButton(lab, "Train") && (await measureTraining(lab, seconds));
  const selectors = [".fnn-layers > :last-child input", "[role=slider]", "textarea", "input[type=range]:enabled", "select", ".fnn-column .fnn-column .fnn-toolbar > button:nth-child(3)"];
  const control = selectors.map((selector) => lab.querySelector(selector)).find(Boolean);
  const initialDirection = control.max && control.value === control.max ? -1 : 1;
  const responses = [];
  for (let iteration = 0; iteration < 10; iteration++) {
    await sleep(150);
    responses.push(await measureResponse(() => stepControl(control, iteration % 2 ? -initialDirection : initialDirection), () => lab.textContent));
  }
  const times = responses.filter((time) => time !== null).sort((a, b) => a - b);
  return { ...training, openTime, response: times[times.length >> 1] };
};

globalThis.changeLayerSizes = async (lab, count) => {
  for (let iteration = 0; iteration < count; iteration++) {
    const control = lab.querySelectorAll(".fnn-layers input")[iteration % 4 < 2 ? 0 : 1];
    await measureResponse(() => stepControl(control, iteration % 2 ? -1 : 1), () => lab.textContent);
  }
};

globalThis.measureCheck = async (exercise) => {
  const [check, start] = [findButton(exercise, "Check"), performance.now()];
  const stop = findButton(exercise, "Stop");
  check.click();
  do await new Promise(requestAnimationFrame);
  while (!stop.matches("[hidden], :disabled"));
  return performance.now() - start;
};
