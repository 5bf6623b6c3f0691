const BATCH = 5000;

/** Hands in decisions as an agent does, a millisecond apart. `differences` gives the fields that matter to a test. */
export async function fillLog(call, cluster, count, differences, start = Date.now() - count) {
  const decisionAt = (index) => {
    const { verdict = "warn", ...rest } = differences(index);
    return {
      id: `${start}-${index}`,
      time: new Date(start + index).toISOString(),
      verdict,
      user: "developer",
      operation: "CREATE",
      kind: "Pod",
      namespace: "shop",
      name: "web",
      subresource: "",
      dryRun: false,
      profile: "own@1",
      judgedBy: "agent",
      findings: [{ rule: "own/rule", action: verdict, path: "spec", message: "It is not as it should be." }],
      ...rest,
    };
  };
  for (let first = 0; first < count; first += BATCH) {
    const decisions = Array.from({ length: Math.min(BATCH, count - first) }, (_, index) => decisionAt(first + index));
    const { status, body } = await call("POST", `/v1/clusters/${cluster}/decisions`, { decisions, passes: [] });
    if (status !== 200) throw new Error(body.detail);
  }
}
