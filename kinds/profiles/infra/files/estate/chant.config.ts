export default { lexicons: ["aws"], ownership: { stack: "{{name}}-estate" } };
