import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { getOwn, type JsonObject, objectOrEmpty, stringOrEmpty } from "../primitives/json.ts";
import { helmFile } from "./helm.ts";
import { type Job, Lack, run } from "./job.ts";

const DOCKER_HUB = "https://index.docker.io/v1/";

function configIn(file: string): JsonObject {
  try {
    return objectOrEmpty(existsSync(file) ? JSON.parse(readFileSync(file, "utf8").trim() || "{}") : {});
  } catch {
    // The parser's own message would quote the file.
    throw new Lack(`${file} cannot be read as JSON`);
  }
}

async function loginIn({ auths, credHelpers, credsStore }: JsonObject, server: string, job: Job): Promise<string> {
  const helper = stringOrEmpty(getOwn(objectOrEmpty(credHelpers), server) ?? credsStore);
  if (helper === "") {
    const [entry] = [server, `https://${server}`].flatMap((name) => getOwn(objectOrEmpty(auths), name) ?? []);
    return stringOrEmpty(objectOrEmpty(entry).auth);
  }
  // A helper fails for a server that it has no login for.
  const answer = await run(`docker-credential-${helper}`, ["get"], job, {}, server).catch(() => "{}");
  const { Username, Secret } = objectOrEmpty(JSON.parse(answer));
  return Secret ? Buffer.from(`${Username}:${Secret}`).toString("base64") : "";
}

/** The header for what `helm registry login`, or else `docker login`, has stored for a registry. */
export const loginFor = (host: string, job: Job): Promise<string | undefined> =>
  job.once(`login ${host}`, async () => {
    const server = host === "registry-1.docker.io" ? DOCKER_HUB : host;
    const ofDocker = join(process.env.DOCKER_CONFIG || join(homedir(), ".docker"), "config.json");
    for (const file of [await helmFile("HELM_REGISTRY_CONFIG", job).catch(() => ""), ofDocker]) {
      const login = await loginIn(configIn(file), server, job);
      if (login !== "") return `Basic ${login}`;
    }
    return undefined;
  });
