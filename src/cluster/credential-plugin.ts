import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { isatty } from "node:tty";
import { readEmbedded } from "../manifest/embedded.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { InputError } from "../primitives/errors.ts";
import { type JsonObject, listOrEmpty, objectOrEmpty, objectsIn, stringOrEmpty, textOf } from "../primitives/json.ts";
import type { Credentials } from "./credentials.ts";

/** Runs the `exec` of a kubeconfig's user. `cluster` is what a plugin may ask to be told. */
export async function runPlugin(exec: JsonObject, folder: string, cluster: JsonObject): Promise<Credentials> {
  const { apiVersion, args, env, installHint, interactiveMode, provideClusterInfo } = exec;
  const command = stringOrEmpty(exec.command);
  const failure = (what: string): InputError => new InputError(`The credential plugin ${command} ${what}`.trim());
  if (!command) throw new InputError("The kubeconfig's exec names no command.");
  const interactive = interactiveMode !== "Never" && isatty(0);
  if (interactiveMode === "Always" && !interactive) throw failure("needs a terminal on standard input.");

  const spec = { interactive, ...(provideClusterInfo === true && { cluster }) };
  const child = spawn(/[\\/]/.test(command) ? resolve(folder, command) : command, listOrEmpty(args).map(textOf), {
    env: {
      ...process.env,
      ...Object.fromEntries(objectsIn(env).map(({ name, value }) => [name, textOf(value ?? "")])),
      KUBERNETES_EXEC_INFO: toJsonText({ apiVersion, kind: "ExecCredential", spec }),
    },
    // It may be waiting for the user to follow what it prints.
    stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"],
  });
  const [output, [code, signal]] = await Promise.all([text(child.stdout), once(child, "close")]).catch(({ code }) => {
    throw failure(
      code === "ENOENT" ? `was not found. ${stringOrEmpty(installHint)}` : `could not be started: ${code}.`,
    );
  });
  if (code !== 0) throw failure(signal ? `was ended by ${signal}.` : `failed with exit code ${code}.`);

  const status = objectOrEmpty(objectOrEmpty(readEmbedded(output).document?.value).status);
  const [token, cert, key] = [status.token, status.clientCertificateData, status.clientKeyData].map(
    (value) => stringOrEmpty(value) || undefined,
  );
  if (!token && !(cert && key)) throw failure("printed no ExecCredential with a token, or a certificate and its key.");
  const until = Date.parse(stringOrEmpty(status.expirationTimestamp)) || Infinity;
  return { authorization: token && `Bearer ${token}`, cert, key, until };
}
