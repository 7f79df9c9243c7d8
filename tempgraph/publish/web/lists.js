// The chronology table and the lists of undated entries. Long ones grow on request, and for print.

const PAGE = 100;
const HEADINGS = ["Date", "Event", "Status", "Quote"];

const lists = {
  show(limit = PAGE) {
    const shown = (entries) => entries.filter((entry) => model.shows(entry));
    const sequences = model.sequences
      .map((numbers) => shown(numbers.map((number) => model.entries[number])))
      .filter((sequence) => sequence.length > 1 && sequence.some((entry) => !entry.kind));
    const ordered = new Set(sequences.flat());
    const loose = shown(model.entries).filter((entry) => !entry.kind && !ordered.has(entry));
    this.fill("chronology", shown(model.dated), limit, entryTable);
    this.fill("ordered", sequences, limit / 5, (some) => h("div", { className: "cards" }, some.map(orderedList)));
    this.fill("loose", loose, limit, entryTable);
  },

  fill(id, members, limit, draw) {
    byId(id).hidden = !members.length;
    grow(byId(id).querySelector(".rows"), members, limit, draw);
  },
};

/** Draw the first `limit` members, and a button that draws more. */
function grow(container, members, limit, draw) {
  const onclick = () => {
    const before = container.querySelectorAll("button.open").length;
    grow(container, members, limit * 4, draw);
    container.querySelectorAll("button.open")[before]?.focus();
  };
  const rest = members.length - limit;
  const more = () => h("button", { className: "more", onclick }, `Show more (${rest.toLocaleString("en")} left)`);
  container.replaceChildren(draw(members.slice(0, limit)), rest > 0 ? more() : "");
  return container;
}

function opener(entry) {
  const button = h("button", { className: "open", onclick: () => details.open(entry) }, entry.clause);
  return details.track(button, entry);
}

function entryTable(entries) {
  const rows = entries.map((entry, at) => {
    const isRepeat = entries[at - 1]?.date === entry.date;
    const cite = h("cite", {}, model.documentNames(entry).join("; "));
    const cells = [entry.date, opener(entry), standing(entry), [markedQuote(model.mentions(entry)[0]), cite]];
    return h("tr", { className: isRepeat ? "repeat" : "" }, cells.map((cell) => h("td", {}, cell)));
  });
  return Object.assign(table(HEADINGS, rows), { className: "entries" });
}

function orderedList(sequence) {
  const name = model.documentNames(sequence.find((entry) => !entry.kind))[0];
  return h("div", {}, h("h3", {}, name), h("ol", {}, sequence.map(listItem)));
}

function listItem(entry) {
  // That a past event came before its document's date goes without saying.
  const isTold = !["undated", `by ${model.documents[entry.documents[0]].date}`].includes(entry.date);
  const date = isTold && [" · ", h(entry.kind ? "strong" : "span", {}, entry.date)];
  return h("li", {}, opener(entry), h("small", {}, standing(entry), date));
}
