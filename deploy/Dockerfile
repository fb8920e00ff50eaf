# One image per controller. `npx nx image NAME` runs, from the repository's root:
#   docker build -f deploy/Dockerfile --build-arg APP=NAME --build-arg VERSION=VERSION -t REGISTRY/NAME:VERSION .
ARG NODE_IMAGE=docker.io/library/node:26-slim

# A bundle is the same on every platform.
FROM --platform=$BUILDPLATFORM ${NODE_IMAGE} AS build
WORKDIR /src
COPY . .
RUN npm ci --include=dev --ignore-scripts --no-audit
ARG APP
RUN node tools/workspace/build.mjs "${APP:?name a controller with --build-arg APP=NAME}"
# What a controller keeps in its image/ folder goes into the root of its image.
RUN mkdir -p "apps/${APP}/image"

FROM ${NODE_IMAGE}
ARG APP
ARG VERSION
LABEL org.opencontainers.image.version=${VERSION}
LABEL org.opencontainers.image.title=tessera-${APP} org.opencontainers.image.licenses=Apache-2.0
COPY --from=build /src/apps/${APP}/image/ /
COPY --from=build /src/dist/${APP}.mjs /app/main.mjs
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
# glibc would keep a pool of freed memory for each of V8's threads.
ENV MALLOC_ARENA_MAX=1
# V8 would let the space for new objects grow to 32 MB or more in the first burst of work, and keep it. It would also
# let garbage pile up to three times the size of the caches before it collects.
ENTRYPOINT ["node", "--max-semi-space-size=4", "--heap-growing-percent=50", "/app/main.mjs"]
