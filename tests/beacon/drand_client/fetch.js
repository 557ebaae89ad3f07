// Prints a beacon that drand's client has fetched and verified, from this one relay.
import { fetchBeacon, HttpCachingChain, HttpChainClient } from "drand-client";

const [url, chainHash, publicKey, round] = process.argv.slice(2);
const options = {
  disableBeaconVerification: false,
  noCache: false,
  chainVerificationParams: { chainHash, publicKey },
};
const client = new HttpChainClient(new HttpCachingChain(`${url}/${chainHash}`, options), options);
console.log(JSON.stringify(await fetchBeacon(client, Number(round))));
