import fc from "fast-check";

fc.configureGlobal({ seed: 20260101, numRuns: 200 });

// A developer's own settings must never point a test at real data.
delete process.env.DATA_DIR;
delete process.env.DATABASE_URL;

// A proxy that is set and not used gives a warning.
for (const name of Object.keys(process.env)) if (/^(https?|all|no)_proxy$/i.test(name)) delete process.env[name];
