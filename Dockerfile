FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/concolor \
    && /opt/concolor/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.12-slim
COPY --from=build /opt/concolor /opt/concolor
RUN useradd --create-home --uid 1000 concolor && install -d -o concolor -m 700 /data
ENV PATH=/opt/concolor/bin:$PATH CONCOLOR_DATA_DIR=/data
USER concolor
WORKDIR /home/concolor
VOLUME /data
EXPOSE 8000
CMD ["concolor", "serve", "--host", "0.0.0.0"]
