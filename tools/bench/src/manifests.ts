// The Frontends that the scenarios apply.
import {
  type Frontend,
  type FrontendEnvironment,
  FrontendEnvironments,
  Frontends,
  shellName,
} from '@tessera/frontend-api';
import { typeOf } from '@tessera/objects';
import { range } from './load';

/** Its Frontends live in the namespace of the same name. */
export function environment(
  name: string,
  settings?: Partial<FrontendEnvironment['spec']>,
): FrontendEnvironment {
  return {
    ...typeOf(FrontendEnvironments),
    metadata: { name },
    spec: {
      hostname: `${name}.example.com`,
      sso: 'https://sso.example.com/auth/',
      defaultReplicas: 0,
      bundles: [{ id: 'store', title: 'Store' }],
      serviceCategories: [{ id: 'sell', title: 'Sell', groups: [{ id: 'products', title: 'Products' }] }],
      ...settings,
    },
  };
}

export interface App {
  environment: string;
  name: string;
  /** Each has a route, a menu item, a search entry and a tile. */
  pages?: number;
  version?: number;
  /** Of its first menu item. */
  label?: string;
  /** One more for its Ingress. */
  path?: string;
}

/** With this many pages a Frontend adds about as much to the documents as real ones do on average: 2.7 KB. */
export const REAL_SIZE = 4;

export const imageOf = ({ name, version = 0 }: App): string => `registry.example.com/${name}:1.${version}`;

export function frontend(app: App): Frontend {
  const { environment, name, pages = 1, label = 'Overview', path } = app;
  const links = range(pages).map((page) => ({
    id: `page-${page}`,
    title: `Page ${page} of ${name}`,
    href: `/store/${name}/page-${page}`,
  }));
  const description = 'Add products, set their prices, and see what is left in stock.';
  return {
    ...typeOf(Frontends),
    metadata: { namespace: environment, name },
    spec: {
      envName: environment,
      title: name,
      deploymentRepo: `https://git.example.com/${name}`,
      image: imageOf(app),
      frontend: { paths: [`/apps/${name}`, ...(path ? [path] : [])] },
      feoConfigEnabled: true,
      module: {
        manifestLocation: `/apps/${name}/fed-mods.json`,
        modules: [{ id: name, module: './RootApp', routes: links.map(({ href }) => ({ pathname: href })) }],
      },
      bundleSegments: [
        {
          segmentId: name,
          bundleId: 'store',
          position: 100,
          navItems: links.map((link, page) => ({
            ...link,
            id: `${name}-${link.id}`,
            ...(page === 0 && { title: label }),
          })),
        },
      ],
      searchEntries: links.map((link) => ({ ...link, description, alt_title: ['stock', 'prices'] })),
      serviceTiles: links.map((link) => ({
        ...link,
        description,
        section: 'sell',
        group: 'products',
        icon: 'BoxIcon',
      })),
    },
  };
}

/** Dealt round the environments, each of which gets its shell first. No other name occurs twice. */
export function apps(count: number, environments = 1, pages = 1): App[] {
  return range(count).map((index) => ({
    environment: `site-${index % environments}`,
    name: index < environments ? shellName : `app-${index}`,
    pages,
  }));
}

export const isShell = ({ name }: App): boolean => name === shellName;
