FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN useradd --system --uid 10001 --home-dir /data volley && install -d -o volley -m 700 /data
COPY --from=build /source/target/release/volley /usr/local/bin/volley
USER 10001
ENV VOLLEY_DATA=/data
VOLUME /data
WORKDIR /data
ENTRYPOINT ["volley"]
CMD ["serve"]
