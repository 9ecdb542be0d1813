import fc from "fast-check";

fc.configureGlobal({ seed: 20260101, numRuns: 200 });

// A developer's own settings must never point a test at real data.
delete process.env.DATA_DIR;
delete process.env.DATABASE_URL;
