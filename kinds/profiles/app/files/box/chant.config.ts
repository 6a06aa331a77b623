// The box: what runs the app, and the Ops that ship it.
export default { ownership: { stack: "{{name}}-box" } };
