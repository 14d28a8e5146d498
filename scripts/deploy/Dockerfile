# From the repository's root: docker build -f scripts/deploy/Dockerfile -t reprise .

FROM debian:12 AS build
WORKDIR /src
COPY scripts/setup scripts/setup
RUN scripts/setup build wasm && apt-get install -y --no-install-recommends ca-certificates
COPY . .
RUN scripts/build && strip build/release/reprise \
  && cmake --install build/release --component notices

FROM debian:12-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends \
    ca-certificates libboost-url1.81.0 libcurl4 libsodium23 libspdlog1.10 libtomlplusplus3 libzstd1 \
    librecast1 \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o 65532 -g 65532 /replays
COPY --from=build /src/build/release/reprise /usr/local/bin/reprise
COPY --from=build /usr/local/share/doc/reprise /usr/local/share/doc/reprise
USER 65532:65532
VOLUME /replays
EXPOSE 7777/tcp 7777/udp 8080/tcp
ENTRYPOINT ["reprise"]
CMD ["serve", "--listen", "0.0.0.0:7777", "--http", "0.0.0.0:8080", "--record", "/replays", \
  "--resume", "--secret-file", "/run/secrets/reprise", "--log-json"]
