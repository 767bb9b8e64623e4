// The map's text, its fields, and undoing. The text is the map: all else follows from it.

const TYPING_PAUSE = 120;
const GESTURE_PAUSE = 1200;
const MOST_UNDONE = 200,
  MOST_REMEMBERED_CHARACTERS = 1_000_000;

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const editor = {
  text: find("#text"),
  /** Each entry is a setup, any bad text `typed` over it, and whether another was then `opened`. */
  past: memory.get("past") ?? [],
  future: memory.get("future") ?? [],

  start() {
    const { text } = this;
    text.oninput = (event) => {
      if (event.timeStamp - this.typedAt > GESTURE_PAUSE || !this.typedAt) this.beginGesture();
      this.typedAt = event.timeStamp;
      this.numberLines();
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.sendText(), TYPING_PAUSE);
    };
    text.onscroll = () => (find("#lines").scrollTop = text.scrollTop);
    find("#undo").onclick = () => this.undo();
    find("#redo").onclick = () => this.redo();
    find("#download").onclick = () => download(`${state.setup.name}.grid`, text.value);
    const sides = ["#rows", "#columns"].map((name) => find(name));
    for (const side of sides) {
      side.onchange = () => {
        const [rows, columns] = sides.map((each) => each.valueAsNumber);
        if (side.reportValidity()) (this.beginGesture(), this.change("resize", { rows, columns }));
      };
    }
    find("#seed").onchange = ({ target }) =>
      target.reportValidity() && choose((setup) => (setup.seed = target.valueAsNumber));
    addEventListener("pagehide", () => {
      if (!state.setup) return;
      memory.set("typed", text.value === state.setup.text ? null : text.value);
      for (const name of ["past", "future"]) {
        const room = MOST_REMEMBERED_CHARACTERS / (text.value.length + 200);
        memory.set(name, this[name].slice(-Math.ceil(room)));
      }
    });
  },

  sendText() {
    clearTimeout(this.typing);
    this.typing = null;
    if (this.text.value.length > data.longestText) {
      const problem = `the studio takes maps of up to ${whole(data.longestText)} characters`;
      return this.showTextError({ problem });
    }
    ask("write", { text: this.text.value });
    this.written = connection.sent;
  },

  /** What was typed goes first, so that the change is made to it. */
  change(type, fields) {
    if (this.typing) this.sendText();
    ask(type, fields);
  },

  /** One undo takes back all the changes from here to the next gesture. */
  beginGesture() {
    this.typedAt = this.recorded = null;
  },

  /** Called before `state` takes in the update. */
  record({ setup, opened }) {
    const before = state.setup;
    if (!before || !setup || connection.handled <= this.travelled) return;
    const same = opened
      ? JSON.stringify(setup) === JSON.stringify(before)
      : setup.text === before.text;
    if (same || (this.recorded && !opened)) return;
    const typed = opened && state.typed;
    this.past = [...this.past.slice(-MOST_UNDONE), { setup: before, opened, typed }];
    Object.assign(this, { future: [], recorded: !opened });
  },

  travel(from, to) {
    if (!from.length) return;
    const { setup, opened, typed } = from.pop();
    if (opened || setup.text !== state.setup.text)
      to.push({ setup: state.setup, opened, typed: state.typed });
    state.setup = opened ? setup : { ...state.setup, text: setup.text };
    this.change(...(opened ? ["restore", { setup }] : ["write", { text: setup.text }]));
    if (typed) (this.showText(typed), this.sendText());
    this.travelled = connection.sent;
    this.beginGesture();
  },

  undo() {
    if (this.text.value === state.setup.text || !connection.settled)
      return this.travel(this.past, this.future);
    // What was typed has not been taken, so the last good map comes back.
    this.future.push({ setup: state.setup, typed: this.text.value });
    this.showText(state.setup.text);
    this.sendText();
  },

  redo() {
    this.travel(this.future, this.past);
  },

  symbolAt(row, column) {
    const { grid } = stage.truth;
    return grid.tiles[grid.pictured[row * grid.columns + column]]?.symbol;
  },

  show({ setup, typed, textError, world }) {
    if (!this.typing && !(connection.handled < this.written)) {
      if (this.text.value !== (typed ?? setup.text) && this.text.value.length <= data.longestText)
        this.showText(typed ?? setup.text);
      this.showTextError(textError);
    }
    find("#undo").ariaDisabled = !this.past.length && !textError;
    find("#redo").ariaDisabled = !this.future.length;
    find("#facts").textContent = world.facts;
    showValue(find("#rows"), world.shape[0]);
    showValue(find("#columns"), world.shape[1]);
    showValue(find("#seed"), setup.seed);
    const fields = Object.entries(world.fields);
    const labels = fields.map(([key, [, title]]) => [key, title]);
    fill(find("#fields"), labels, () => labels.map((label) => this.field(...label)));
    fields.forEach(([, [value]], k) => showValue(find("#fields").children[k].lastChild, value));
  },

  showText(value) {
    const { text } = this,
      { selectionStart, scrollTop, scrollLeft } = text;
    const old = text.value.split("\n"),
      changed = value.split("\n").findIndex((line, k) => line !== old[k]);
    text.value = value;
    if (text === document.activeElement) text.setSelectionRange(selectionStart, selectionStart);
    // The first line that has changed comes into view.
    const row = parseFloat(getComputedStyle(text).lineHeight),
      top = changed * row;
    const inView =
      changed < 0 || (top >= scrollTop && top + 2 * row <= scrollTop + text.clientHeight);
    text.scrollTo(scrollLeft, inView ? scrollTop : top - text.clientHeight / 2);
    this.numberLines();
  },

  showTextError(error) {
    showError(find("#text-error"), error, error?.line ? `Line ${error.line}: ` : "");
    this.text.ariaInvalid = Boolean(error);
    find("#editor").style.setProperty("--line-at-fault", error?.line || -9);
  },

  numberLines() {
    const count = this.text.value.split("\n").length;
    fill(find("#lines"), count, () => [
      range(count + 2)
        .map((k) => (k < count ? k + 1 : " "))
        .join("\n"),
    ]);
  },

  field(key, title) {
    const input = html("input", { placeholder: key === "wind" ? "none" : "default" });
    input.onchange = () => (this.beginGesture(), this.change("rule", { key, value: input.value }));
    return html(
      "label",
      { title, class: key === "wind" ? "long" : "" },
      html("span", {}, key),
      input,
    );
  },
};
