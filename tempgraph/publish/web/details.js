// The panel that shows an entry's quotes in context, its sources, and why it sits where it does.

const DISPUTES = { whether: "whether it took place", when: "when it took place" };
const MENTIONS_AT_FIRST = 10;

const details = {
  panel: byId("details"),
  /** A served page adds its own parts through these. */
  extras: { entry: () => null, mention: () => null, link: () => null },

  open(entry) {
    const { mentions, disputes } = model.evidence.entries[entry.number];
    const about = disputes.map((name) => DISPUTES[name]).join(" and ");
    const sections = (some) => h("div", {}, some.map((mention) => mentionSection(mention, mentions.length > 1)));
    this.show(entry, entry.clause, [
      h("p", { className: "facts" }, h("strong", {}, entry.date), standing(entry)),
      about && h("p", { className: "warning" }, `The quotes below disagree on ${about}.`),
      grow(h("div"), mentions, MENTIONS_AT_FIRST, sections),
      this.extras.entry(entry),
    ]);
  },

  list(entries) {
    const draw = (some) => h("ul", { className: "plain" }, some.map(listItem));
    this.show(null, counted(entries.length, "more event"), grow(h("div"), entries, PAGE, draw));
  },

  show(entry, title, content) {
    if (!this.panel.contains(document.activeElement)) this.opener = document.activeElement;
    const close = h("button", { className: "close", ariaLabel: "Close", onclick: () => this.close() }, "×");
    const heading = h("h2", { id: "details-title", tabIndex: -1 }, title);
    this.panel.replaceChildren(h("div", {}, close, heading, content));
    this.panel.open = true;
    this.panel.scrollTop = 0;
    heading.focus({ preventScroll: true });
    this.select(entry);
  },

  close() {
    if (!this.panel.open) return;
    this.panel.open = false;
    this.select(null);
    (this.opener?.isConnected ? this.opener : byId("chart")).focus({ preventScroll: true });
  },

  select(entry) {
    model.selected = entry;
    for (const button of document.querySelectorAll("[data-entry]")) {
      button.classList.toggle("selected", +button.dataset.entry === entry?.number);
    }
  },

  /** Make a button show when its entry is the open one. */
  track(button, entry) {
    button.dataset.entry = entry.number;
    button.classList.toggle("selected", entry === model.selected);
    return button;
  },
};

function mentionSection(mention, isOneOfSeveral) {
  const [before, after] = mention.context.map((number) => h("span", {}, ` ${model.text(number)} `));
  const source = model.documents.find(({ id }) => id === mention.document);
  const cite = h("cite", {}, documentName(source), source.date && `, ${source.date}`);
  const bullets = (tag, items) => h(tag, {}, items.map((item) => h("li", {}, item)));
  const steps = mention.why.map(([text, rule]) => [model.text(text), " ", h("small", {}, model.text(rule))]);
  const links = mention.links.map((link) => [model.text(link[0]), details.extras.link(mention, link)]);
  return h(
    "section",
    {},
    h("blockquote", {}, before, markedQuote(mention), after),
    h("p", { className: "note" }, cite, details.extras.mention(mention)),
    isOneOfSeveral && h("p", { className: "facts" }, mention.date, standing(mention)),
    h("h3", {}, "Sources"),
    bullets("ul", mention.sources.map((number) => model.text(number))),
    h("h3", {}, "Why it sits here"),
    steps.length ? bullets("ol", steps) : h("p", {}, "Nothing in this document dates it."),
    links.length > 0 && h("details", {}, h("summary", {}, counted(links.length, "link")), bullets("ul", links)),
    h("p", { className: "note" }, h("code", {}, mention.ref)),
  );
}
