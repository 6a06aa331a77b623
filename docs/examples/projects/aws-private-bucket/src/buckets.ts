import { stackOutput, withDefaults } from "@intentius/chant";
import { PrivateBucket } from "./private-bucket";

const ScratchBucket = withDefaults(PrivateBucket, { versioned: false, expireAfterDays: 7 });

export const archive = PrivateBucket({ versioned: true });
export const uploads = ScratchBucket({});

export const archiveArn = stackOutput(archive.bucket.Arn, { exportName: "archive-arn" });
