export const WORKER_TIMEOUT = 30;
