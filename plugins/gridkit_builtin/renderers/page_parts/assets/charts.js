// Line charts with bands. They are redrawn at their size on screen, so their text stays legible.

const MOST_NAMED_MARKS = 8;

const lineStyle = (index) => ({
  color: palette.series[index % palette.series.length],
  "stroke-dasharray": LINE_DASHES[index % LINE_DASHES.length],
});

class Chart {
  static count = 0;
  plot = svg("svg", { tabindex: 0, role: "img" });
  logarithmic = html("input", { type: "checkbox" });
  wholeAxis = html("input", { type: "checkbox" });
  clipName = `clip-${Chart.count++}`;
  reading = html("p", { class: "quiet" });
  legend = html("ul");
  notes = html("p", { class: "quiet notes" });

  title = html("h2");
  switches = [
    html("label", { class: "quiet" }, this.wholeAxis, " whole axis"),
    html("label", { class: "quiet" }, this.logarithmic, " log x"),
  ];

  constructor(chart) {
    const { plot } = this,
      foot = html("div", { class: "bar" }, this.reading, ...this.switches);
    const parts = [this.title, plot, foot, this.legend, this.notes];
    find("#charts").append((this.root = html("section", { class: "card chart" }, ...parts)));
    plot.onpointermove = plot.onpointerdown = ({ clientX }) =>
      this.read(nearest(this.xs.map(this.across), clientX - plot.getBoundingClientRect().left));
    plot.onkeydown = (event) => {
      const step = KEY_MOVES[event.key]?.[1];
      if (step) this.read(this.index + step * Math.ceil(this.xs.length / 50));
    };
    this.logarithmic.onchange = this.wholeAxis.onchange = () => this.draw();
    this.load(chart);
    new ResizeObserver(() => plot.isConnected && this.draw()).observe(plot);
  }

  load({ title, ...chart }) {
    Object.assign(this, chart);
    this.xs = [...new Set(this.series.flatMap(({ x }) => [...x]))]
      .filter(Number.isFinite)
      .sort((a, b) => a - b);
    const wide = !this.xTicks.length && this.xs[0] > 0 && this.xs.at(-1) >= 50 * this.xs[0];
    this.logarithmic.checked &&= wide;
    [this.switches[0].hidden, this.switches[1].hidden] = [!this.cut, !wide];
    this.title.textContent = title;
    this.plot.ariaLabel = `${title}: ${this.yLabel} against ${this.xLabel}. Arrow keys read the points.`;
    // The last point that every line has, unless the lines list settings.
    const end = Math.min(...this.series.map(({ x }) => x.at(-1) ?? Infinity));
    const common = this.xTicks.length ? -1 : this.xs.indexOf(end);
    this.index = common < 0 ? this.xs.length - 1 : common;
    this.draw();
  }

  draw() {
    const { width, height } = this.plot.getBoundingClientRect();
    // The most extreme raw points are left off the chart, as they would flatten the smoothed line.
    const usual = (raw) => raw.toSorted().subarray(raw.length / 50, Math.ceil(raw.length * 0.98));
    const heights = this.series.flatMap(({ y, low, high, raw }) => [
      y,
      low ?? [],
      high ?? [],
      usual(raw ?? y),
    ]);
    this.isCut = this.cut && !this.wholeAxis.checked;
    const [[bottom, top], lift, yTicks] = yAxis(heights, this.isCut && this.cut, this.logY);
    const left = 26 + 7 * Math.max(...yTicks.map((tick) => tickName(tick).length));
    const right = Math.max(width - 14, left + 50),
      floor = (this.floor = height - 38);
    const [[from, to], straighten, xTicks] = xAxis(
      this.xs,
      this.xTicks,
      this.logarithmic.checked,
      right - left,
    );
    this.across = (x) =>
      clamp(left + ((straighten(x) - from) / (to - from)) * (right - left), left, right);
    this.up = (y) => clamp(floor - ((lift(y) - bottom) / (top - bottom)) * (floor - 6), -1e4, 1e4);
    const label = (text, x, y, anchor = "middle", more = {}) =>
      svg("text", { x, y, "text-anchor": anchor, ...more }, text);
    const edges = [left, ...this.marks.map(([x]) => this.across(x)), right];
    this.pointer = svg("path", { class: "pointer" });
    this.now = svg("path", { class: "now" });
    this.plot.replaceChildren(
      ...yTicks.map((y) => svg("path", { class: "grid", d: `M${left} ${this.up(y)}H${right}` })),
      ...yTicks.map((y) => label(tickName(y), left - 6, this.up(y) + 4, "end")),
      ...xTicks.map(([x]) => svg("path", { class: "grid", d: `M${this.across(x)} ${floor}v5` })),
      ...xTicks.map(([x, name]) => label(name, this.across(x), floor + 17)),
      label(this.xLabel, (left + right) / 2, height - 4),
      label(this.yLabel, -floor / 2, 11, "middle", { transform: "rotate(-90)" }),
      svg("clipPath", { id: this.clipName }, svg("rect", { width, height: Math.max(floor, 0) })),
      ...this.marks.map(([x]) =>
        svg("path", { class: "mark", d: `M${this.across(x)} 6V${floor}` }),
      ),
      ...(this.marks.length > MOST_NAMED_MARKS ? [] : this.marks).flatMap(([, name], k) => {
        // A name goes where it meets no axis and no other mark: on the left, or else the right.
        const [before, at, after] = edges.slice(k, k + 3);
        const y = at - before > 18 ? at - 5 : after - at > 36 && at + 13;
        return y ? [label(name, -8, y, "end", { transform: "rotate(-90)" })] : [];
      }),
      ...this.series.map((series, index) =>
        svg(
          "g",
          {
            class: "series",
            "clip-path": `url(#${this.clipName})`,
            ...lineStyle(series.place ?? index),
          },
          ...this.shapes(series, index),
        ),
      ),
      this.pointer,
      this.now,
    );
    this.read(this.index);
    this.markNow(this.nowAt);
  }

  shapes({ x, y, low, high, raw }, index) {
    // Settings are not amounts: each gets a point with whiskers, a little apart from the others.
    const listed = this.xTicks.length > 0;
    const shift = listed
      ? (index - (this.series.length - 1) / 2) * Math.min(7, 30 / this.series.length)
      : 0;
    const at = (ys) => (k) =>
      [this.across(x[k]) + shift, this.up(ys[k])].map((part) => part.toFixed(1));
    const shapes = [];
    for (const run of low && high ? finiteRuns(x, low, high) : []) {
      if (listed || run.length === 1) {
        const d = run.map((k) => `M${at(low)(k)}m-3 0h6m-3 0L${at(high)(k)}m-3 0h6`).join("");
        shapes.push(svg("path", { class: "line whiskers", d, "stroke-dasharray": "none" }));
      } else {
        const outline = [...run.map(at(low)), ...run.map(at(high)).reverse()];
        shapes.push(svg("path", { class: "band", d: `M${outline.join("L")}Z` }));
      }
    }
    if (raw) {
      const inView = range(raw.length).filter(
        (k) => this.up(raw[k]) > 6 && this.up(raw[k]) < this.floor,
      );
      const d = inView.map((k) => `M${at(raw)(k)}h0`).join("");
      shapes.push(svg("path", { class: "raw", d, "stroke-dasharray": "none" }));
    }
    const d = finiteRuns(x, y)
      .map((run) => `M${run.map(at(y)).join("L")}`)
      .join("");
    shapes.push(svg("path", { class: "line", d }));
    const dotted = finiteRuns(x, y)
      .filter((run) => listed || run.length === 1)
      .flat();
    return [...shapes, ...dotted.map(at(y)).map(([cx, cy]) => svg("circle", { cx, cy, r: 3.5 }))];
  }

  /** Put each line's numbers at one x into the legend. */
  read(index) {
    if (!this.xs.length) return;
    const at = this.xs[(this.index = clamp(index, 0, this.xs.length - 1))];
    set(this.pointer, { d: `M${this.across(at)} 6V${this.floor}` });
    this.reading.textContent = `At ${this.xLabel} = ${this.xTicks[at] ?? (Number.isInteger(at) ? whole(at) : number(at))}`;
    const entries = this.series.map(({ label, x, y, low, high, raw, place }, line) => {
      const k = nearest(x, at),
        covered = this.xTicks.length ? x[k] === at : x[0] <= at && at <= x.at(-1);
      const band =
        low && high && low[k] < high[k] ? ` (${number(low[k], 4)} to ${number(high[k], 4)})` : "";
      const swatch = svg(
        "svg",
        lineStyle(place ?? line),
        svg("path", { class: "line", d: "M0 5H28" }),
      );
      const numbers = covered ? number(y[k], 4) + band : "–";
      return html("li", {}, swatch, `${label}${raw ? ", smoothed" : ""}: ${numbers}`);
    });
    this.legend.replaceChildren(...entries);
  }

  /** Show how far training has got, on a chart that runs along it. */
  markNow(moment) {
    this.nowAt = moment;
    const [noun, count] = moment?.label?.split(" ") ?? [];
    const places = { episode: moment?.episodes, step: moment?.steps, [noun]: Number(count) };
    const x = places[this.xLabel.replace(/s$/, "")];
    set(this.now, { d: Number.isFinite(x) ? `M${this.across(x)} 6V${this.floor}` : "" });
    const notes = [
      "Dashed line: the point read",
      Number.isFinite(x) && "orange line: the moment shown",
      this.series.some(({ raw }) => raw) && "dots: before smoothing",
      this.isCut && data.cutNote,
    ];
    this.notes.textContent = notes.filter(Boolean).join(" · ");
  }
}
