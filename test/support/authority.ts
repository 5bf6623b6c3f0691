import "reflect-metadata";
import { KeyObject, webcrypto } from "node:crypto";
import * as x509 from "@peculiar/x509";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

/** A certificate and its key in PEM. One with no `names` is an authority, and one with no issuer signs itself. */
export async function issue(commonName, issuer, names) {
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const subject = `CN=${commonName}`;
  const alternatives = names?.map((value) => ({ type: /^[\d.]+$/.test(value) ? "ip" : "dns", value }));
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer?.subject ?? subject,
    publicKey: keys.publicKey,
    signingKey: (issuer?.keys ?? keys).privateKey,
    signingAlgorithm: ALGORITHM,
    notBefore: new Date(Date.now() - 3_600_000),
    extensions: [
      names
        ? new x509.SubjectAlternativeNameExtension(alternatives)
        : new x509.BasicConstraintsExtension(true, undefined, true),
    ],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" });
  return { subject, keys, key, cert: `${certificate.toString("pem")}\n` };
}
