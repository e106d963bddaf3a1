# What every postroom process shares.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      # Otherwise the Service postroom-web would set POSTROOM_WEB_PORT, which is a setting.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Running jobs may finish. One that is cut short is taken over when its lease ends.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      # The first pod of a release migrates while the others wait, with no probe to cut it short.
      initContainers:
        - name: migrate
          image: postroom
          args: [migrate, --wait, "120"]
          resources: {requests: {cpu: 50m, memory: 128Mi}, limits: {memory: 512Mi}}
          envFrom: &secrets
            - secretRef: {name: postroom}
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: &mounts
            - {name: home, mountPath: /var/lib/postroom}
            - {name: settings, mountPath: /var/lib/postroom/postroom.toml, subPath: postroom.toml, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      containers:
        - name: postroom
          image: postroom
          envFrom: *secrets
          env:
            - name: PROCESS
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/component']"}}
            # The home goes with the pod, so a pod must not start without a bucket for the mail, or with servers and
            # a key of its own. Naming these makes each of them required.
            - {name: POSTROOM_STORAGE_URL, valueFrom: {secretKeyRef: {name: postroom, key: POSTROOM_STORAGE_URL}}}
            - {name: POSTROOM_SECRET_KEY, valueFrom: {secretKeyRef: {name: postroom, key: POSTROOM_SECRET_KEY}}}
            - {name: DATABASE_URL, valueFrom: {secretKeyRef: {name: postroom, key: DATABASE_URL}}}
            - {name: REDIS_URL, valueFrom: {secretKeyRef: {name: postroom, key: REDIS_URL}}}
          securityContext: *confined
          volumeMounts: *mounts
          startupProbe:
            exec: {command: [sh, -c, 'exec postroom health "$PROCESS" --live']}
            periodSeconds: 5
            timeoutSeconds: 20
            failureThreshold: 60
          livenessProbe:
            exec: {command: [sh, -c, 'exec postroom health "$PROCESS" --live']}
            periodSeconds: 60
            timeoutSeconds: 20
            failureThreshold: 5
      volumes:
        - {name: home, emptyDir: {}}
        - {name: scratch, emptyDir: {}}
        - {name: settings, configMap: {name: postroom-settings}}
