FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --ignore-scripts --pack-destination /tmp

FROM node:24-slim
RUN --mount=from=build,source=/tmp,target=/package \
    npm install --global /package/kubeverdict-*.tgz && npm cache clean --force
# By number, so that runAsNonRoot can verify it.
USER 1000:1000
ENTRYPOINT ["kubeverdict"]
