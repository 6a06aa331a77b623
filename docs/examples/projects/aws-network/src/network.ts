import {
  EC2Route,
  EC2RouteTable,
  GetAZs,
  InternetGateway,
  output,
  Select,
  Subnet,
  SubnetRouteTableAssociation,
  Vpc,
  VPCGatewayAttachment,
} from "@intentius/chant-lexicon-aws";

function block(third: number, bits = 24): string {
  return `10.20.${third}.0/${bits}`;
}

const blocks = { whole: block(0, 16), first: block(1), second: block(2) };

export const vpc = new Vpc({ CidrBlock: blocks.whole, EnableDnsHostnames: true });
export const gateway = new InternetGateway({});
export const attachment = new VPCGatewayAttachment({ VpcId: vpc, InternetGatewayId: gateway });

export const routes = new EC2RouteTable({ VpcId: vpc });
export const outbound = new EC2Route(
  { RouteTableId: routes, DestinationCidrBlock: "0.0.0.0/0", GatewayId: gateway },
  { DependsOn: attachment },
);

const first = new Subnet({ VpcId: vpc, CidrBlock: blocks.first, AvailabilityZone: Select(0, GetAZs()) });
const second = new Subnet({ VpcId: vpc, CidrBlock: blocks.second, AvailabilityZone: Select(1, GetAZs()) });

export const subnets = [first, second];
export const associations = [
  new SubnetRouteTableAssociation({ SubnetId: first, RouteTableId: routes }),
  new SubnetRouteTableAssociation({ SubnetId: second, RouteTableId: routes }),
];

export const vpcId = output(vpc.VpcId, "VpcId");
