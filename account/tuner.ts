/** The only writes that the guardrail can make outside its own resources. */
export interface Tuner {
  putParameter(name: string, value: string): Promise<void>;
  setGracePeriod(group: string, seconds: number): Promise<void>;
  setHeartbeat(group: string, hook: string, seconds: number): Promise<void>;
}
