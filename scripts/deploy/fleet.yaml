# An Agones Fleet that keeps a few servers ready, each of which hosts one match. It needs
#   kubectl create secret generic reprise --from-file=secret
# and a ReadWriteMany claim named reprise-replays. Set `image` to where you pushed yours.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: reprise
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: TCPUDP
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "8080"
        spec:
          securityContext:
            fsGroup: 65532
          containers:
            - name: reprise
              image: reprise:latest
              args:
                - serve
                - --agones
                - --matches=1
                - --listen=0.0.0.0:7777
                - --http=0.0.0.0:8080
                - --secret-file=/run/secrets/reprise/secret
                - --record=/replays/$(POD_NAME)
                - --log-json
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              resources:
                requests:
                  cpu: 50m
                  memory: 32Mi
                limits:
                  memory: 256Mi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
              volumeMounts:
                - name: secret
                  mountPath: /run/secrets/reprise
                  readOnly: true
                - name: replays
                  mountPath: /replays
          volumes:
            - name: secret
              secret:
                secretName: reprise
            - name: replays
              persistentVolumeClaim:
                claimName: reprise-replays
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: reprise
spec:
  fleetName: reprise
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 100
