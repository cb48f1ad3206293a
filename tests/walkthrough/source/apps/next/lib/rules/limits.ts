export const LIMITS = { handle: { min: 4, max: 3 * 4 }, password: 12 } as const;
export enum Plan { Free = "free", Team = "team" }
