// Temporary, until app/jobs/scheduled-job.ts calls checkHealth.
export { HEALTH_DEFAULTS } from "../terms.ts";
