// An OPC UA server that SciTS did not write. NodeServer.cs starts it, and says what it holds.
// Usage: node server.js PORT FOLDER, with certificate.pem and key.pem in FOLDER, and the password in $PASSWORD.
const path = require("node:path");
const ua = require("node-opcua");

const [port = "", folder = ""] = process.argv.slice(2);
const TICK_MS = 100;

/**
 * @param {ua.UAVariable} variable
 * @param {ua.VariantLike} value
 * @param {number} time Unix milliseconds
 */
function set(variable, value, time) {
  variable.setValueFromSource(value, ua.StatusCodes.Good, new Date(time));
}

/** @param {ua.AddressSpace} space */
function addVariables(space) {
  const own = space.registerNamespace("urn:scits:node");
  const lab = own.addFolder(space.rootFolder.objects, { browseName: "Lab" });

  /** @param {string} name @param {ua.VariantOptions & { dataType: ua.DataType }} value */
  const addConstant = (name, value) => {
    const valueRank = value.arrayType === ua.VariantArrayType.Array ? 1 : -1;
    const options = { organizedBy: lab, browseName: name, nodeId: `s=${name}`, dataType: value.dataType, valueRank };
    set(own.addVariable(options), value, Date.parse("2024-05-06T07:08:09.123Z"));
  };
  addConstant("Valve", { dataType: ua.DataType.Boolean, value: true });
  addConstant("Gain", { dataType: ua.DataType.Float, value: 0.25 });
  addConstant("Run", { dataType: ua.DataType.String, value: "Kr-83m, 5 µA" });
  addConstant("Events", { dataType: ua.DataType.UInt64, arrayType: ua.VariantArrayType.Scalar, value: [0xffffffff, 0xfffffffe] });
  addConstant("Spectrum", { dataType: ua.DataType.Int16, arrayType: ua.VariantArrayType.Array, value: [3, -1, 4] });

  const temperature = own.addAnalogDataItem({
    organizedBy: lab,
    browseName: "Temperature",
    nodeId: "s=Temperature",
    description: "Of the cold head",
    dataType: "Double",
    engineeringUnits: ua.standardUnits.kelvin,
    engineeringUnitsRange: { low: 0, high: 100 },
    minimumSamplingInterval: 0,
  });
  space.installHistoricalDataNode(temperature, { maxOnlineValues: 100_000 });

  // No tick is left out, however late the timer is.
  let next = Math.floor(Date.now() / TICK_MS);
  const catchUp = () => {
    for (; next * TICK_MS <= Date.now(); next++) {
      set(temperature, { dataType: ua.DataType.Double, value: (next % 400) / 4 }, next * TICK_MS);
    }
  };
  catchUp();
  setInterval(catchUp, TICK_MS / 2);
}

/** @type {(user: string, password: string) => boolean} */
const isValidUser = (user, password) => user === "ada" && password === process.env["PASSWORD"];

/** @param {string} name */
const acceptingAll = (name) =>
  new ua.OPCUACertificateManager({ rootFolder: path.join(folder, name), automaticallyAcceptUnknownCertificate: true });

async function main() {
  const server = new ua.OPCUAServer({
    host: "127.0.0.1",
    hostname: "127.0.0.1",
    port: Number(port),
    serverInfo: { applicationUri: "urn:scits:test:server" },
    certificateFile: path.join(folder, "certificate.pem"),
    privateKeyFile: path.join(folder, "key.pem"),
    serverCertificateManager: acceptingAll("clients"),
    userCertificateManager: acceptingAll("users"),
    securityModes: [ua.MessageSecurityMode.None, ua.MessageSecurityMode.Sign, ua.MessageSecurityMode.SignAndEncrypt],
    securityPolicies: [ua.SecurityPolicy.None, ua.SecurityPolicy.Basic256Sha256],
    allowAnonymous: false,
    userManager: { isValidUser },
    // Short enough for a test to see the keys of a channel renewed.
    defaultSecureTokenLifetime: 12_000,
  });
  await server.initialize();
  if (server.engine.addressSpace) {
    addVariables(server.engine.addressSpace);
  }
  await server.start();
  console.log("listening");
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
