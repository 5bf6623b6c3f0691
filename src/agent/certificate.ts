import "reflect-metadata";
import { KeyObject, webcrypto, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";
import { DAY } from "../policy/exceptions.ts";
import { pemBlocks } from "../primitives/pem.ts";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const LIFE = 3650 * DAY;

export interface Certificate {
  readonly certificate: string;
  readonly key: string;
}

/** A certificate that is its own authority, so that no other key can sign for the webhook. */
export async function selfSigned(names: readonly string[]): Promise<Certificate> {
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: "CN=kubeverdict",
    keys,
    signingAlgorithm: ALGORITHM,
    // A node's clock may be behind.
    notBefore: new Date(Date.now() - DAY),
    notAfter: new Date(Date.now() + LIFE),
    extensions: [
      new x509.SubjectAlternativeNameExtension(names.map((value) => ({ type: isIP(value) ? "ip" : "dns", value }))),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    ],
  });
  return {
    certificate: `${certificate.toString("pem")}\n`,
    key: String(KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" })),
  };
}

/** Of a chain, the first counts. */
export const expiryOf = (certificate: string): Date => new Date(new X509Certificate(certificate).validTo);

export function isValidFor(chain: string, host: string): boolean {
  const [first] = certificatesIn(chain);
  if (!first || expiryOf(first).getTime() <= Date.now()) return false;
  const certificate = new X509Certificate(first);
  return Boolean(isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host));
}

export const certificatesIn = (bundle: string): string[] =>
  pemBlocks(bundle).flatMap(({ label, bytes }) => (label === "CERTIFICATE" ? String(new X509Certificate(bytes)) : []));
