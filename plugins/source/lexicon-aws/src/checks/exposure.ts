/** What can be reached from outside, and who may do what. */
import type { Cursor, OutputRule } from "chant-host/lexicon-kit";
import { isOff, isProduction, onProperties, parsedText, possibleItems } from "./rule.ts";

const SENSITIVE_PORTS = [22, 3389, 3306, 5432];
const POLICY_HOLDERS =
  "IAM::Role IAM::User IAM::Group IAM::Policy IAM::ManagedPolicy IAM::RolePolicy IAM::UserPolicy IAM::GroupPolicy";
const LISTENER = "ElasticLoadBalancingV2::Listener";

function openPorts(rule: Cursor): number[] {
  const isOpen = rule.at("CidrIp").text === "0.0.0.0/0" || rule.at("CidrIpv6").text === "::/0";
  const protocol = rule.at("IpProtocol").text.toLowerCase();
  if (!isOpen || !["-1", "tcp", "6"].includes(protocol)) return [];
  const [from, to] = ["FromPort", "ToPort"].map((key) => Number.parseInt(rule.at(key).text));
  return SENSITIVE_PORTS.filter((port) => protocol === "-1" || (Number(from) <= port && port <= Number(to)));
}

function wildcardsIn(document: Cursor): Cursor[] {
  return possibleItems(document.at("Statement"))
    .filter((statement) => statement.at("Effect").text === "Allow")
    .flatMap(
      (statement) => possibleItems(statement.at("Action")).find(({ text }) => /^\*(:\*)?$/.test(text)) ?? [],
    );
}

export const EXPOSURE: Record<string, OutputRule> = {
  WAW018: onProperties("S3::Bucket", function* (properties) {
    const block = properties.at("PublicAccessBlockConfiguration");
    const [lifted] = block.members().filter(({ text }) => text === "false");
    if (lifted) yield [lifted, "this lets the bucket be made public"];
  }),
  WAW019: onProperties("EC2::SecurityGroup EC2::SecurityGroupIngress", function* (properties) {
    for (const rule of [properties, ...possibleItems(properties.at("SecurityGroupIngress"))]) {
      const ports = openPorts(rule);
      if (ports.length > 0) yield [rule, `anyone on the internet can reach port ${ports.join(", ")}`];
    }
  }),
  WAW020: onProperties(POLICY_HOLDERS, function* (properties) {
    const policies = [properties, ...possibleItems(properties.at("Policies"))];
    for (const written of policies.flatMap((policy) => possibleItems(policy.at("PolicyDocument")))) {
      const parsed = parsedText(written);
      for (const everything of wildcardsIn(parsed ?? written))
        yield [parsed ? written : everything, "this allows every action of every service"];
    }
  }),
  WAW038: onProperties("RDS::DBInstance RDS::DBCluster Redshift::Cluster", function* (properties) {
    const flag = properties.at("PubliclyAccessible");
    if (flag.text === "true") yield [flag, "this database has a public address"];
  }),
  WAW041: onProperties("RDS::DBProxy", function* (properties) {
    if (isOff(properties.at("RequireTLS"))) yield [properties, "this proxy takes connections without TLS"];
  }),
  WAW044: onProperties(LISTENER, function* (properties, env) {
    const forwards = properties
      .at("DefaultActions")
      .items()
      .some((action) => action.at("Type").text === "forward");
    if (isProduction(env) && forwards && properties.at("Protocol").text === "HTTP")
      yield [properties.at("Protocol"), "this listener serves plain HTTP in production"];
  }),
  WAW045: onProperties(LISTENER, function* (properties) {
    const policy = properties.at("SslPolicy");
    if (policy.text !== "" && !/-1-[23]-/.test(policy.text))
      yield [policy, "this policy allows TLS before 1.2"];
  }),
  WAW047: onProperties("ECS::TaskDefinition", function* (properties) {
    for (const flag of properties
      .at("ContainerDefinitions")
      .items()
      .map((container) => container.at("Privileged")))
      if (flag.text === "true") yield [flag, "this container has root on its host"];
  }),
  WAW051: onProperties("Cognito::UserPoolClient", function* (properties) {
    for (const flow of properties.at("AllowedOAuthFlows").items())
      if (flow.text === "implicit") yield [flow, "the implicit flow puts tokens in URLs"];
  }),
};
