// Prints, as JSON, what Thunderbird's iCalendar parser or Graphology reads from a file.

import { readFileSync } from "node:fs";
import Graph from "graphology";
import graphml from "graphology-graphml";
import ICAL from "ical.js";

function calendar(text) {
  const root = new ICAL.Component(ICAL.parse(text));
  const events = root.getAllSubcomponents("vevent").map((component) => {
    const { uid, summary, description, startDate, endDate } = new ICAL.Event(component);
    return { uid, summary, description, start: `${startDate}`, end: `${endDate}` };
  });
  return { description: root.getFirstPropertyValue("description"), events };
}

const path = process.argv[2];
const text = readFileSync(path, "utf8");
console.log(JSON.stringify(path.endsWith(".ics") ? calendar(text) : graphml.parse(Graph, text)));
