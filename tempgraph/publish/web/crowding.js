// Chooses what the chart draws: the weightiest entries in view that fit, and counts of the rest.

const CELL = 8;
const CLUSTER_WIDTH = 84;

/**
 * `entries` come weightiest first, and no more than `rows` of them may cover one pixel.
 * `labelWidth(entry)` is in pixels.
 */
function thin(entries, view, rows, labelWidth) {
  const scale = view.width / (view.end - view.start);
  const cell = (time) => Math.max(Math.floor(((time - view.start) * scale) / CELL), 0);
  const load = new Uint8Array(Math.ceil(view.width / CELL) + 1);
  // Buckets are a power of two wide and start at its multiples, so panning does not reshuffle them.
  const size = 2 ** Math.ceil(Math.log2(CLUSTER_WIDTH / scale));
  const drawn = [];
  const buckets = new Map();
  for (const entry of entries) {
    if (entry.end <= view.start || entry.start >= view.end) continue;
    const first = cell(entry.start);
    if (load[first] < rows) {
      // vis-timeline keeps room for a bar and its label end to end.
      const last = cell(entry.end) + Math.ceil(labelWidth(entry) / CELL);
      const covered = load.subarray(first, last + 1);
      if (covered.every((count) => count < rows)) {
        covered.forEach((count, at) => (covered[at] = count + 1));
        drawn.push(entry);
        continue;
      }
    }
    const start = Math.floor(Math.max(entry.start, view.start) / size) * size;
    if (!buckets.has(start)) buckets.set(start, { start: Math.max(start, view.start), end: start + size, entries: [] });
    buckets.get(start).entries.push(entry);
  }
  return { drawn, clusters: [...buckets.values()] };
}

/** The entries to open on: all, unless a few far ones would crush the rest. */
function busiest(entries) {
  const count = Math.ceil((entries.length * 2) / 3);
  let [first, width] = [0, Infinity];
  for (let at = 0; at + count <= entries.length; at++) {
    const span = entries[at + count - 1].start - entries[at].start;
    if (span <= width) [first, width] = [at, span];
  }
  const [low, high] = [entries[first].start - width / 2, entries[first].start + width * 1.5];
  const near = entries.filter((entry) => entry.start >= low && entry.start <= high);
  const reach = near.at(-1).start - near[0].start;
  const isCrushed = entries.length > 8 && entries.at(-1).start - entries[0].start > 3 * reach;
  return isCrushed ? near : entries;
}

/** The commonest participants or documents each get a lane, and the others share the last. */
function makeLanes(entries, by, most) {
  if (by === "none") return [{ name: "", entries }];
  const members = new Map();
  for (const entry of entries) {
    for (const key of entry[by]) {
      if (!members.has(key)) members.set(key, []);
      members.get(key).push(entry);
    }
  }
  // Undated events also tell who matters.
  const fame = [];
  for (const entry of model.entries) for (const key of entry[by]) fame[key] = (fame[key] ?? 0) + 1;
  const ranked = [...members].sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || fame[b] - fame[a]);
  const lanes = [];
  const placed = new Set();
  for (const [key, own] of ranked) {
    if (lanes.length === most) break;
    if (own.length === 1 && placed.has(own[0])) continue;
    lanes.push({ name: by === "people" ? model.people[key] : documentName(model.documents[key]), entries: own });
    for (const entry of own) placed.add(entry);
  }
  const rest = entries.filter((entry) => !placed.has(entry));
  return rest.length ? [...lanes, { name: "Others", entries: rest }] : lanes;
}
