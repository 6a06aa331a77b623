import { Composite } from "@intentius/chant";
import {
  Bucket,
  Bucket_PublicAccessBlockConfiguration,
  S3BucketPolicy,
  Sub,
} from "@intentius/chant-lexicon-aws";

export const PrivateBucket = Composite((props: { versioned: boolean; expireAfterDays?: number }) => {
  const bucket = new Bucket(
    {
      VersioningConfiguration: props.versioned ? { Status: "Enabled" } : undefined,
      LifecycleConfiguration: props.expireAfterDays
        ? { Rules: [{ Status: "Enabled", ExpirationInDays: props.expireAfterDays }] }
        : undefined,
      PublicAccessBlockConfiguration: new Bucket_PublicAccessBlockConfiguration({
        BlockPublicAcls: true,
        BlockPublicPolicy: true,
        IgnorePublicAcls: true,
        RestrictPublicBuckets: true,
      }),
    },
    { DeletionPolicy: "Retain", UpdateReplacePolicy: "Retain" },
  );
  const denyPlainHttp = {
    Effect: "Deny",
    Principal: "*",
    Action: "s3:*",
    Resource: [bucket.Arn, Sub`${bucket.Arn}/*`],
    Condition: { Bool: { "aws:SecureTransport": "false" } },
  };
  const policy = new S3BucketPolicy({
    Bucket: bucket,
    PolicyDocument: { Version: "2012-10-17", Statement: [denyPlainHttp] },
  });
  return { bucket, policy };
}, "PrivateBucket");
