// What the tests of a study's preparation share.
export const DISCLOSURES = { contact: "Write to the study team.", ethics: "Not required, because this is a test." };

export const HOSTILE = `</textarea><img src=x onerror="alert('x')">&amp;`;

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", "#39": "'" };

/** What a page says, without its markup and on one line. */
export function plainText({ text }) {
  return text.replace(/<[^>]*>/g, " ").replace(/\s+/g, " ").replace(/&(#?\w+);/g, (entity, name) => ENTITIES[name]);
}
