import { params } from "@intentius/chant/params";
import { Table } from "@intentius/chant-lexicon-aws";

const isProduction = params.tier === "prod";
const retention = isProduction ? "Retain" : "Delete";

export const sessions = new Table(
  {
    TableName: `sessions-${params.tier}`,
    BillingMode: "PAY_PER_REQUEST",
    AttributeDefinitions: [{ AttributeName: "id", AttributeType: "S" }],
    KeySchema: [{ AttributeName: "id", KeyType: "HASH" }],
    DeletionProtectionEnabled: isProduction,
    PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: isProduction },
  },
  { DeletionPolicy: retention, UpdateReplacePolicy: retention },
);
