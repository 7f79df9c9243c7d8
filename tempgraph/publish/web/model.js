// The entries, their evidence, and which of them the reader has chosen to see.

const model = {
  unticked: new Set(),
  words: [],
  lanes: "none",
  selected: null,

  /** `evidence` may be left out: it is then read from the page when it is first needed. */
  load(index, evidence) {
    Object.assign(this, index);
    this.loadedEvidence = evidence;
    this.entries.forEach((entry, number) => {
      entry.number = number;
      entry.start *= 1000;
      entry.end *= 1000;
    });
    this.dated = this.entries.filter((entry) => entry.kind).sort((a, b) => a.start - b.start);
  },

  get evidence() {
    return (this.loadedEvidence ??= JSON.parse(byId("evidence").textContent));
  },

  mentions(entry) {
    return this.evidence.entries[entry.number].mentions;
  },

  text(number) {
    return this.evidence.texts[number];
  },

  documentNames(entry) {
    return entry.documents.map((number) => documentName(this.documents[number]));
  },

  search(query) {
    this.words = plain(query).split(/\s+/).filter(Boolean);
  },

  matchesSearch(entry) {
    return this.words.every((word) => (entry.haystack ??= this.haystack(entry)).includes(word));
  },

  haystack(entry) {
    const quotes = this.mentions(entry).map((mention) => this.text(mention.quote));
    const people = entry.people.map((number) => this.people[number]);
    const parts = [entry.clause, entry.date, entry.standing, quotes, people, this.documentNames(entry)];
    return plain(parts.flat().join(" "));
  },

  shows(entry) {
    return !this.unticked.has(entry.status) && this.matchesSearch(entry);
  },
};

const plain = (text) => text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
const documentName = (source) => source.title || source.id.split("/").pop();

function mark(status) {
  // This markup is the page's own, not a document's.
  return h("span", { innerHTML: model.statuses[status].mark }).firstChild;
}

/** The status in shape and in words, with who says so. */
function standing({ status, standing, corrected }) {
  const words = h("span", {}, standing ?? spaced(status), corrected && h("em", {}, " (corrected)"));
  return h("span", { className: "standing" }, mark(status), words);
}

/** A mention's sentence with its word marked. Offsets count code points, as `Array.from` does. */
function markedQuote(mention) {
  const characters = Array.from(model.text(mention.quote));
  const [start, end] = mention.word;
  const cut = (from, to) => characters.slice(from, to).join("");
  return [cut(0, start), h("mark", {}, cut(start, end)), cut(end)];
}
