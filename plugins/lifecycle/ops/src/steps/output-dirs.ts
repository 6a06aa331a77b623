/** From the directory that the Op runs in. Each run makes their files afresh. */
export const OUTPUT_DIRS = { archives: "dist/archives", plans: "dist/plans" } as const;
