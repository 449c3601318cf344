apiVersion: 1
datasources:
  - name: SciTS
    uid: scits
    type: influxdb
    access: proxy
    isDefault: true
    url: http://influxdb:8086
    basicAuth: true
    basicAuthUser: grafana
    jsonData:
      version: InfluxQL
      dbName: scits
      httpMode: POST
    secureJsonData:
      basicAuthPassword: $READER_PASSWORD
