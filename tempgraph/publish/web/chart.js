// The zoomable chart. vis-timeline is only ever given the few items that are in view.

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const MOST_LANES = 10;
/** Rows of labels: as many as `roomy` if that spares all clusters, or else `tight`. */
const ROWS = { alone: { roomy: 17, tight: 12 }, inLane: { roomy: 6, tight: 3 } };
const WIDEST_LABEL = 480;

const chart = {
  items: new vis.DataSet(),
  groups: new vis.DataSet(),
  ruler: document.createElement("canvas").getContext("2d"),

  /** Show the chosen entries. With `refit`, move to where they are. */
  show(refit) {
    this.entries = model.dated.filter((entry) => model.shows(entry));
    byId("figure").hidden = !this.entries.length;
    if (!this.entries.length) return;
    // Ties are scattered, or the earliest of a crowd would always be the ones drawn.
    const rank = (entry) => entry.weight + ((entry.number * 0.618034) % 1);
    const weightiest = this.entries.toSorted((a, b) => rank(b) - rank(a));
    this.lanes = makeLanes(weightiest, model.lanes, MOST_LANES);
    byId("chart").classList.toggle("laned", model.lanes !== "none");
    this.items.clear();
    this.groups.clear();
    this.groups.add(this.lanes.map(({ name }, id) => ({ id, name, visible: true })));
    const isFirst = !this.timeline;
    if (isFirst) this.create();
    if (refit || isFirst) this.moveTo(busiest(this.entries), false);
    else this.refit();
    this.draw();
  },

  create() {
    this.ruler.font = getComputedStyle(byId("chart")).font;
    this.timeline = new vis.Timeline(byId("chart"), this.items, this.groups, {
      moment: (date) => vis.moment(date).utc(),
      format: { minorLabels: minorLabel, majorLabels: majorLabel },
      template: (item) => item.make(),
      groupTemplate: (group) => h("span", { title: group?.name }, group?.name),
      order: (a, b) => b.isCluster - a.isCluster || a.start - b.start || a.number - b.number,
      groupOrder: "id",
      orientation: { axis: "top", item: "top" },
      margin: { axis: 8, item: { horizontal: 0, vertical: 6 } },
      minHeight: 160,
      align: "auto",
      zoomKey: "ctrlKey",
      zoomMin: 10 * MINUTE,
      zoomMax: 20_000 * 365 * DAY,
      selectable: false,
      // With this set, vis-timeline leaves the first window to us.
      rollingMode: { follow: false },
      showCurrentTime: false,
    });
    let pending;
    const drawSoon = () => (pending ??= setTimeout(() => ((pending = null), this.draw()), 80));
    this.timeline.on("rangechange", drawSoon);
    new ResizeObserver(() => this.width === this.plotWidth() || (this.refit(), drawSoon())).observe(byId("chart"));
    // vis-timeline tells a click from the end of a drag. A key press has no pointer position.
    const open = (target) => target.closest("button")?.activate();
    this.timeline.on("click", ({ event }) => open(event.target));
    byId("chart").addEventListener("click", (event) => event.detail || open(event.target));
    byId("chart").addEventListener("keydown", (event) => this.press(event));
  },

  plotWidth() {
    const labels = model.lanes === "none" ? "0" : getComputedStyle(byId("chart")).getPropertyValue("--lane");
    return Math.max(byId("chart").clientWidth - parseInt(labels), 100);
  },

  window() {
    const { start, end } = this.timeline.getWindow();
    return { start: +start, end: +end };
  },

  draw() {
    const view = { ...this.window(), width: (this.width = this.plotWidth()) };
    const rows = this.lanes.length > 1 ? ROWS.inLane : ROWS.alone;
    const items = this.lanes.flatMap((lane, group) => {
      const fit = (count) => thin(lane.entries, view, count, (entry) => this.labelWidth(entry));
      const roomy = fit(rows.roomy);
      const { drawn, clusters } = roomy.clusters.length ? fit(rows.tight) : roomy;
      const own = [...drawn.map(entryItem), ...clusters.map(clusterItem)];
      return own.map((item) => ({ ...item, id: `${group}:${item.id}`, group, type: "range" }));
    });
    const wanted = new Set(items.map((item) => item.id));
    this.items.remove(this.items.getIds().filter((id) => !wanted.has(id)));
    this.items.add(items.filter((item) => !this.items.get(item.id)));
    const occupied = new Set(items.map(({ group }) => group));
    const changed = this.groups.get().filter(({ id, visible }) => visible !== (occupied.has(id) || !items.length));
    this.groups.update(changed.map(({ id, visible }) => ({ id, visible: !visible })));
    this.offer("earlier", this.entries.filter((entry) => entry.end <= view.start), "← # earlier");
    this.offer("later", this.entries.filter((entry) => entry.start >= view.end), "# later →");
  },

  labelWidth(entry) {
    const text = `${entry.clause} ${shortDate(entry)}`;
    return (entry.width ??= Math.min(this.ruler.measureText(text).width + 30, WIDEST_LABEL));
  },

  /** A button that says how many entries lie beyond one edge, and goes to the nearest. */
  offer(id, beyond, label) {
    const button = byId(id);
    button.textContent = label.replace("#", beyond.length.toLocaleString("en"));
    button.style.visibility = beyond.length ? "visible" : "hidden";
    button.onclick = () => this.timeline.moveTo(beyond.at(id === "earlier" ? -1 : 0).start);
  },

  /** Fit these entries, in order of date, with room on the right for the last labels. */
  moveTo(entries, animation = true) {
    const [start, last] = [entries[0].start, entries.at(-1)];
    const widest = Math.max(...entries.slice(-8).map((entry) => this.labelWidth(entry))) + 20;
    const share = Math.min(widest / this.plotWidth(), 0.55);
    const span = Math.max((last.start - start) / (1 - share), (last.end - start) * 1.05, 10 * MINUTE);
    this.fitted = { entries, start: start - span * 0.025 };
    this.timeline.setWindow(this.fitted.start, start + span, { animation });
  },

  /** Keep the labels in view at a new width, unless the reader has moved the window since. */
  refit() {
    const { entries, start } = this.fitted;
    if (Math.abs(this.window().start - start) < 2) this.moveTo(entries, false);
  },

  /** Scale the window about its middle, and move it by a share of its width. */
  shift(factor, share) {
    const { start, end } = this.window();
    const middle = (start + end) / 2 + share * (end - start);
    const half = ((end - start) * factor) / 2;
    this.timeline.setWindow(middle - half, middle + half, { animation: false });
  },

  press(event) {
    const moves = { ArrowLeft: [1, -0.2], ArrowRight: [1, 0.2], "+": [0.5, 0], "=": [0.5, 0], "-": [2, 0] };
    if (!moves[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // The focused item may be about to leave the view.
    byId("chart").focus({ preventScroll: true });
    this.shift(...moves[event.key]);
  },
};

// A long one would crowd out the clause, and its bar tells it.
const shortDate = ({ date }) => (date.length <= 24 ? date : "");

function entryItem(entry) {
  const make = () => {
    const title = `${entry.clause}\n${entry.date}, ${spaced(entry.status)}`;
    const parts = [mark(entry.status), h("span", {}, entry.clause), h("small", {}, shortDate(entry))];
    const button = h("button", { title, ariaLabel: title, activate: () => details.open(entry) }, parts);
    return details.track(button, entry);
  };
  const { number, start, end, kind, status } = entry;
  const style = `--colour: ${model.statuses[status].colour}`;
  return { id: number, number, start, end, make, style, className: `entry ${kind}`, isCluster: false };
}

function clusterItem({ start, end, entries }) {
  const activate = () => {
    details.list(entries.toSorted((a, b) => a.start - b.start));
    chart.timeline.setWindow(start, end + (end - start) / 2);
  };
  const title = `${counted(entries.length, "more event")} here`;
  const label = `+${entries.length.toLocaleString("en")}`;
  const make = () => h("button", { title, ariaLabel: title, activate }, label);
  const id = [start, end, entries.length, entries[0].number, entries.at(-1).number].join();
  return { id, start, end, make, className: "cluster", isCluster: true };
}

const yearLabel = (date) => (date.year() > 0 ? `${date.year()}` : `${1 - date.year()} BC`);

function minorLabel(date, scale) {
  const formats = { month: "MMM", week: "D", day: "D", weekday: "ddd D", second: "HH:mm:ss" };
  return scale === "year" ? yearLabel(date) : date.format(formats[scale] ?? "HH:mm");
}

function majorLabel(date, scale) {
  if (scale === "year") return "";
  const format = scale === "month" ? "" : ["week", "day", "weekday"].includes(scale) ? "MMMM " : "D MMMM ";
  return (format && date.format(format)) + yearLabel(date);
}
