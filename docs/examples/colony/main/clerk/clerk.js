const { body } = JSON.parse(Buffer.concat(await process.stdin.toArray()));
const said = body.messages.at(-1).text;

const note = /^remember (.+)/i.exec(said)?.[1];
const words = said.match(/\p{L}{4,}/gu) ?? ["nothing"];
const match = words.map((word) => `"${word}"`).join(" OR ");
const call = note
  ? { operation: "insert", table: "notes", row: { text: note } }
  : { operation: "search", table: "notes", columns: ["text"], match, limit: 1 };

const turn = { origin: "assistant", type: "tool_call", id: "note", text: JSON.stringify(call) };
console.log(JSON.stringify({ messages: [turn] }));
